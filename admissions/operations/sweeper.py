"""Rescue the work that a lost worker or message left behind, and give idle workers something useful to do."""

from django.db import transaction

from admissions.core.code import code_digest
from admissions.imports import uploads
from admissions.jobs import queue
from admissions.models import Job, Run, Site
from admissions.operations import handlers
from admissions.seats.dashboard import state_of_reports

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


def refresh_reports_when_idle() -> None:
    """Have the slow reports worked out once the code, the data, a plan or what is published has changed, and then the replays."""
    if Job.objects.filter(state__in=Job.OPEN).exists():
        return
    published = list(
        Run.objects.filter(published=True).order_by("-year").values_list("id", "year", "is_fully_replayed")
    )
    reports = [(run_id, state_of_reports(year)) for run_id, year, _is_replayed in published]
    wanted: list[tuple[str, int | None, list[object]]] = [(Job.Kind.DIGEST, None, [Site.get().revision, *reports])]
    wanted += [(Job.Kind.REPLAY, year, [run_id]) for run_id, year, is_replayed in published if not is_replayed]
    for kind, year, made_from in wanted:
        fingerprint = str([code_digest(), *made_from])
        # One that failed is not tried again with the same code and data.
        if not Job.objects.filter(kind=kind, fingerprint=fingerprint).exists():
            queue.enqueue(kind, year=year, fingerprint=fingerprint)
            return
