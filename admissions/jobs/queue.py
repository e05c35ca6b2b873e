"""A job's life: queued, claimed, completed or failed, and rescued when its worker or its message is lost."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from admissions.models import Job, JobData, Run, Site, Upload, Worker

ATTEMPTS = 3
PREVIEW_LIFE = timedelta(days=1)
log = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled or given to another worker, so this attempt must write nothing."""


class JobFailed(Exception):
    """An expected failure; the argument is a `Job.Error`."""


def enqueue(kind: str, **fields: Any) -> None:
    Job.objects.create(kind=kind, **fields)
    transaction.on_commit(dispatch)


def worker_alive() -> bool:
    return Worker.objects.filter(alive_at__gt=timezone.now() - settings.JOB_LEASE).exists()


def stalled(jobs: QuerySet[Job]) -> bool:
    """Whether these jobs wait with nobody there to do them."""
    working = jobs.filter(state=Job.State.RUNNING, alive_at__gt=timezone.now() - settings.JOB_LEASE)
    return jobs.filter(state__in=Job.OPEN).exists() and not working.exists() and not worker_alive()


def dispatch() -> None:
    """Tell the workers of queued jobs, again if they have waited long. A repeated message is harmless."""
    unsent = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - settings.JOB_LEASE)
    ids = list(Job.objects.filter(unsent, state=Job.State.QUEUED).order_by("id").values_list("id", flat=True))
    if not ids or not worker_alive():
        return
    from admissions.jobs.celery import work

    try:
        for job_id in ids:
            work.delay(job_id)
    except Exception as error:
        log.warning("The broker cannot be reached (%s); jobs stay queued", type(error).__name__)
    else:
        Job.objects.filter(id__in=ids, state=Job.State.QUEUED).update(sent_at=timezone.now())


def claim(job_id: int) -> Job | None:
    """Take a queued job. Of several workers that try, one gets it."""
    now = timezone.now()
    with transaction.atomic():
        taken = Job.objects.filter(id=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING, attempts=F("attempts") + 1, started_at=now, alive_at=now
        )
        return Job.objects.select_related("run", "upload").get(id=job_id) if taken else None


def attempt(job: Job) -> QuerySet[Job]:
    """The job's row, as long as this attempt still holds it."""
    return Job.objects.filter(id=job.id, state=Job.State.RUNNING, attempts=job.attempts)


@contextmanager
def completing(job: Job, error: str = "") -> Iterator[None]:
    """The transaction in which a job writes its results: they are stored exactly once, or not at all."""
    with transaction.atomic():
        if job.run_id and job.kind != Job.Kind.SOLVE:  # the run before its jobs, in the order that `stop_run` locks
            Run.objects.select_for_update().filter(id=job.run_id).first()
        state = Job.State.FAILED if error else Job.State.DONE
        if not attempt(job).update(state=state, error=error, progress=100, finished_at=timezone.now()):
            raise Superseded
        yield


def fail(job: Job, error: str) -> None:
    """A failed piece leaves the rest of its run going; any other failure ends the run or the upload."""
    with completing(job, error):
        JobData.objects.filter(job=job).delete()
        if job.upload:
            job.upload.close(Upload.State.FAILED)
        elif job.run and job.kind != Job.Kind.SOLVE:
            stop_run(job.run, Run.State.FAILED)


def cancel(jobs: QuerySet[Job]) -> None:
    jobs.filter(state__in=Job.OPEN).update(state=Job.State.CANCELLED, finished_at=timezone.now())


@transaction.atomic
def stop_run(run: Run, state: str) -> bool:
    """End a run that is still going, and drop whatever it had stored."""
    if not Run.objects.filter(id=run.id, state=Run.State.RUNNING).update(state=state, finished_at=timezone.now()):
        return False
    cancel(run.jobs.all())
    JobData.objects.filter(job__run=run).delete()
    run.rankings.only("id").delete()
    return True


@transaction.atomic
def abandon(upload: Upload) -> None:
    cancel(upload.jobs.all())
    upload.refresh_from_db()
    if upload.state in Upload.PENDING:
        upload.preview = {}
        upload.close(Upload.State.ABANDONED)


def advance() -> None:
    """Queue the last job of each run whose other jobs have ended."""
    others = Job.objects.filter(run=OuterRef("run"), state__in=Job.ACTIVE)
    ready = list(Job.objects.filter(~Exists(others), state=Job.State.WAITING).values_list("id", flat=True))
    if ready:
        Job.objects.filter(id__in=ready, state=Job.State.WAITING).update(state=Job.State.QUEUED)
        dispatch()


def digest_changes() -> None:
    """When workers are idle and the data or what is published has changed, have the slow reports worked out."""
    state = str([Site.get().revision, *Run.objects.filter(published=True).order_by("id").values_list("id", flat=True)])
    if not Job.objects.filter(Q(state__in=Job.OPEN) | Q(kind=Job.Kind.DIGEST, fingerprint=state)).exists():
        enqueue(Job.Kind.DIGEST, fingerprint=state)


def sweep() -> None:
    """Requeue jobs whose worker went silent, resend lost messages and delete files that nobody came back for."""
    now = timezone.now()
    silent = Job.objects.filter(state=Job.State.RUNNING, alive_at__lt=now - settings.JOB_LEASE)
    for job_id in silent.values_list("id", flat=True):
        with transaction.atomic():
            # A locked row belongs to a worker that is busy writing its results.
            job = silent.select_for_update(skip_locked=True).filter(id=job_id).first()
            if job and job.attempts < ATTEMPTS:
                attempt(job).update(state=Job.State.QUEUED, sent_at=None, progress=0)
            elif job:
                fail(job, Job.Error.LOST)
    for upload in Upload.objects.filter(state=Upload.State.PREVIEW, created_at__lt=now - PREVIEW_LIFE):
        abandon(upload)
    advance()
    dispatch()
