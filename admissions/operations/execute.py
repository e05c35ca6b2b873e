"""Carry out one job, in a Celery worker or in a command."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.utils import timezone

from admissions.jobs import queue
from admissions.models import Job
from admissions.operations import handlers

BEATS_PER_LEASE = 6
log = logging.getLogger(__name__)


def execute(job_id: int) -> None:
    job = queue.claim(job_id)
    if job is None:
        return
    with suppress(queue.Superseded):
        try:
            with keeping_lease(job):
                handlers.work_on(job)
        except queue.Superseded:
            raise
        except queue.JobFailed as failure:
            handlers.fail(job, failure.args[0])
        except (OperationalError, InterfaceError):
            log.exception("Job %s lost the database, and will be tried again", job.id)
            connection.close()
            return
        except Exception:
            log.exception("Job %s failed", job.id)
            handlers.fail(job, Job.Error.CRASH)
    queue.release_waiting()


def seconds_between_beats() -> float:
    return settings.JOB_LEASE.total_seconds() / BEATS_PER_LEASE


@contextmanager
def keeping_lease(job: Job) -> Iterator[None]:
    """Tell the sweeper, from a thread of its own, that the job is still being worked on."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(seconds_between_beats()):
            with suppress(Error):
                queue.attempt(job).update(alive_at=timezone.now())
            connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
