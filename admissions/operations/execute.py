"""Carry out one job, in a Celery worker or in a command."""

import logging
from contextlib import suppress

from django.db import Error, InterfaceError, OperationalError, connection
from django.utils import timezone

from admissions.core.faults import is_disk_full
from admissions.jobs import disk, queue
from admissions.jobs.pulse import beating
from admissions.models import Job
from admissions.operations import handlers

log = logging.getLogger(__name__)


def execute(job_id: int) -> None:
    """Raises if the disk is too full to start the job or to say that it failed; it is then left to the sweeper."""
    disk.require_room()
    job = queue.claim(job_id)
    if job is None:
        return
    with suppress(queue.Superseded):
        try:
            with beating(lambda: _renew_lease(job)):
                handlers.work_on(job)
        except queue.Superseded:
            raise
        except Exception as error:
            _handle_failure(job, error)
    queue.release_waiting()


def _renew_lease(job: Job) -> None:
    with suppress(Error):
        queue.attempt(job).update(alive_at=timezone.now())
    connection.close()


def _handle_failure(job: Job, error: Exception) -> None:
    if isinstance(error, queue.JobFailed):
        handlers.fail(job, error.args[0])
    elif is_disk_full(error):
        log.error("The disk is full. Job %s failed", job.id)
        disk.make_room_if_full()
        _note_cause(job, Job.Error.DISK_FULL)
        handlers.fail(job, Job.Error.DISK_FULL)
    elif isinstance(error, OperationalError | InterfaceError):
        log.error("Job %s lost the database, and will be tried again", job.id, exc_info=error)
        connection.close()
        _note_cause(job, Job.Error.DATABASE)
    else:
        log.error("Job %s failed", job.id, exc_info=error)
        handlers.fail(job, Job.Error.CRASH)


def _note_cause(job: Job, error: str) -> None:
    """The smallest of writes, so that the sweeper can give the true reason if it has to end the job."""
    with suppress(Error):
        queue.attempt(job).update(error=error)
