"""Give idle workers something useful to do."""

from admissions.core.code import code_digest
from admissions.jobs import queue
from admissions.models import Job, Run, Site
from admissions.seats.dashboard import state_of_reports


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
