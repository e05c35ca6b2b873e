"""Background work as database rows, carried out by Celery workers or by the command that asked for it."""
