"""Carry out one job, in a Celery worker or in a command."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from admissions.jobs import queue
from admissions.models import Job

# By name, so that loading a file never waits for the models' libraries, nor training for the readers'.
HANDLERS: dict[str, str] = {
    Job.Kind.CHECK: "admissions.imports.uploads.check",
    Job.Kind.IMPORT: "admissions.imports.uploads.commit",
    Job.Kind.PREPARE: "admissions.runs.steps.prepare",
    Job.Kind.SOLVE: "admissions.runs.steps.solve",
    Job.Kind.FINISH: "admissions.runs.steps.finish",
    Job.Kind.DIGEST: "admissions.reports.digest.digest",
}
log = logging.getLogger(__name__)


def execute(job_id: int) -> None:
    job = queue.claim(job_id)
    if job is None:
        return
    with suppress(queue.Superseded):
        try:
            with heartbeat(job):
                import_string(HANDLERS[job.kind])(job)
        except queue.Superseded:
            raise
        except queue.JobFailed as failure:
            queue.fail(job, failure.args[0])
        except (OperationalError, InterfaceError):
            log.exception("Job %s lost the database, and will be tried again", job.id)
            connection.close()
            return
        except Exception:
            log.exception("Job %s failed", job.id)
            queue.fail(job, Job.Error.CRASH)
    queue.advance()


@contextmanager
def heartbeat(job: Job) -> Iterator[None]:
    """Keep the job's lease while it runs."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(settings.JOB_LEASE.total_seconds() / 6):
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
