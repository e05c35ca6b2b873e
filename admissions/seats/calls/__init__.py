"""Phoning applicants: who is `worth` a call, the `notes` of what was heard, each committee's `sheets`, and how it `ended`."""
