"""Work out the slow reports after the data has changed, so that nobody waits for them."""

from admissions.jobs import queue
from admissions.models import Job, Run, Year
from admissions.reports import rivals, seats
from admissions.runs.outcomes import fared


def digest(job: Job) -> None:
    for run in Run.objects.filter(published=True).order_by("-year"):
        seats.overview(run, "seats")
        fared(run)
    for year in Year.objects.order_by("-year"):
        rivals.counts(year, rivals.UNIVERSITY)
    with queue.completing(job):
        Job.objects.filter(kind=job.kind, id__lt=job.id).exclude(state__in=Job.OPEN).delete()
