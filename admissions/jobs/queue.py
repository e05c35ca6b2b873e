"""A job's life: queued, sent to the workers, claimed, and completed exactly once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from admissions.jobs import disk
from admissions.jobs.pulse import local_pulses
from admissions.models import Job, Worker
lazy from admissions.jobs import broker  # Celery is slow to import, and a command without a server never needs it

log = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled or given to another worker, so this attempt must write nothing."""


class JobFailed(Exception):
    """An expected failure; the argument is a `Job.Error`."""


def lease_start() -> datetime:
    """A job or a worker that has been silent since before this is taken for lost."""
    return timezone.now() - settings.JOB_LEASE


def enqueue(kind: str, **fields: Any) -> None:
    disk.require_room()
    Job.objects.create(kind=kind, **fields)
    transaction.on_commit(dispatch)


def worker_alive() -> bool:
    """Whether some worker has taken a task within the lease, or is doing one, and there is room for it to work."""
    if disk.stops_jobs():
        return False
    # A long write to SQLite holds up the worker's row. Its workers are all on this machine, so ask them directly.
    if connection.vendor == "sqlite" and any(pulse.beat_since(lease_start()) for pulse in local_pulses()):
        return True
    return Worker.objects.filter(alive_at__gt=lease_start()).exists()


def disk_filled_lately() -> bool:
    """Whether a job has met a full disk within the lease, which is all that is known of PostgreSQL's."""
    lately = Q(alive_at__gt=lease_start()) | Q(finished_at__gt=lease_start())
    return Job.objects.filter(
        lately, state__in=[Job.State.RUNNING, Job.State.FAILED], error=Job.Error.DISK_FULL
    ).exists()


def stalled(jobs: QuerySet[Job]) -> bool:
    """Whether these jobs wait with nobody there to do them."""
    being_done = jobs.filter(state=Job.State.RUNNING, alive_at__gt=lease_start())
    return jobs.filter(state__in=Job.OPEN).exists() and not being_done.exists() and not worker_alive()


def dispatch() -> None:
    """Tell the workers of queued jobs, again if they have waited long. A repeated message is harmless."""
    unsent = Job.objects.filter(Q(sent_at=None) | Q(sent_at__lt=lease_start()), state=Job.State.QUEUED)
    job_ids = list(unsent.order_by("id").values_list("id", flat=True))
    if not job_ids or not worker_alive():
        return
    try:
        broker.send(*job_ids)
    except Exception as error:
        log.warning("The broker cannot be reached (%s); jobs stay queued", type(error).__name__)
    else:
        Job.objects.filter(id__in=job_ids, state=Job.State.QUEUED).update(sent_at=timezone.now())


def claim(job_id: int) -> Job | None:
    """Take a queued job. Of several workers that try, one gets it."""
    now = timezone.now()
    with transaction.atomic():
        taken = Job.objects.filter(id=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING, attempts=F("attempts") + 1, started_at=now, alive_at=now
        )
        return Job.objects.get(id=job_id) if taken else None


def attempt(job: Job) -> QuerySet[Job]:
    """The job's row, as long as this attempt still holds it."""
    return Job.objects.filter(id=job.id, state=Job.State.RUNNING, attempts=job.attempts)


@contextmanager
def completing(job: Job, error: str = "") -> Iterator[None]:
    """The transaction in which a job writes its results: they are stored exactly once, or not at all."""
    state = Job.State.FAILED if error else Job.State.DONE
    with transaction.atomic():
        if not attempt(job).update(state=state, error=error, progress=100, finished_at=timezone.now()):
            raise Superseded
        yield


def fail(job: Job, error: str) -> None:
    """For a job whose failure ends nothing else."""
    with completing(job, error):
        pass


def cancel(jobs: QuerySet[Job]) -> None:
    jobs.filter(state__in=Job.OPEN).update(state=Job.State.CANCELLED, finished_at=timezone.now())


def release_waiting() -> None:
    """Queue each waiting job whose companions have all ended."""
    waiting = Job.objects.filter(state=Job.State.WAITING)
    companions = Job.objects.filter(run=OuterRef("run"), state__in=Job.ACTIVE)
    if ready := list(waiting.filter(~Exists(companions)).values_list("id", flat=True)):
        waiting.filter(id__in=ready).update(state=Job.State.QUEUED)
        dispatch()
