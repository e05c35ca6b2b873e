"""Arrays and frames in, results out. Nothing here imports Django, Celery or admissions."""
