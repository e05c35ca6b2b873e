"""Background work as database rows. What a job does is for `operations.handlers` to say."""
