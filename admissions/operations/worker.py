"""What a Celery worker loads: the application, with its one task."""

from admissions.jobs.broker import TASK, app


@app.task(name=TASK)
def work(job_id: int) -> None:
    from admissions.operations.execute import execute  # Celery loads this module before it has set Django up

    execute(job_id)
