"""How far a run has come, and which of its jobs failed."""

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from msgspec import Struct

from admissions.jobs import queue
from admissions.models import Job, Run

# A run's percentage while it reads the data, once it has, and what solving its pieces adds.
READING, READ, SOLVING = 2, 5, 90


class RunProgress(Struct, frozen=True):
    """How many of the run's pieces are done. It is `stalled` while no worker is there to do the rest."""

    total: int
    done: int
    percent: int
    stalled: bool


class RunFailure(Struct, frozen=True):
    """A failed job. A piece has its `solver` and `year`, and its `department` unless it was for the whole university."""

    department: str | None
    solver: str
    year: int | None
    error: str


def progress_of(run: Run) -> RunProgress:
    pieces = run.jobs.filter(kind=Job.Kind.SOLVE)
    counts = pieces.aggregate(total=Count("id"), done=Count("id", filter=~Q(state__in=Job.OPEN)))
    total, done = counts["total"], counts["done"]
    if run.state != Run.State.RUNNING:
        return RunProgress(total, done, percent=100, stalled=False)
    percent = READ + SOLVING * done // total if total else READING
    return RunProgress(total, done, percent, queue.stalled(run.jobs.all()))


def failures_of(run: Run) -> list[RunFailure]:
    failed = run.jobs.filter(state=Job.State.FAILED).select_related("department").order_by("id")
    return [
        RunFailure(job.department.name if job.department else None, job.solver, job.year, job.get_error_display())
        for job in failed
    ]


def failure_warning(run: Run) -> str:
    """What whoever publishes the run must be told first; empty if it lost no piece."""
    failures = failures_of(run)
    if not failures:
        return ""
    text = _("%(failed)s of this run's %(total)s parts failed, so some of its scores or its back-test are missing.")
    causes = dict.fromkeys(failure.error for failure in failures)
    return " ".join([text % {"failed": len(failures), "total": progress_of(run).total}, *causes])
