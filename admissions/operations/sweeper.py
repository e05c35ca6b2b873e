"""Rescue the work that a lost worker or message left behind."""

from django.db import transaction

from admissions.imports import uploads
from admissions.jobs import queue
from admissions.models import Job
from admissions.operations import handlers

MOST_ATTEMPTS = 3


def sweep() -> None:
    _rescue_silent_jobs()
    uploads.abandon_forgotten()
    queue.release_waiting()
    queue.dispatch()


def _rescue_silent_jobs() -> None:
    silent = Job.objects.filter(state=Job.State.RUNNING, alive_at__lt=queue.lease_start())
    for job_id in silent.values_list("id", flat=True):
        with transaction.atomic():
            # A locked row belongs to a worker that is busy writing its results.
            job = silent.select_for_update(skip_locked=True).filter(id=job_id).first()
            if job and job.attempts < MOST_ATTEMPTS:
                queue.attempt(job).update(state=Job.State.QUEUED, sent_at=None, progress=0, error="")
            elif job:
                handlers.fail(job, job.error or Job.Error.LOST)
