"""Work out the slow reports after the data has changed, so that nobody waits for them."""

from admissions.catalogue.review import applications_by_department
from admissions.jobs import queue
from admissions.models import Job, Run, Year
from admissions.reports.annual.units import UNIVERSITY, AnnualReport
from admissions.reports.rivals import competition_in
from admissions.reports.years import year_statuses
from admissions.runs.outcomes import evaluate_against_outcomes
from admissions.seats.calls.ended import answer_outcomes
from admissions.seats.calls.worth import worth_a_call
from admissions.seats.outlook import outlook_of
from admissions.seats.results import results_of
from admissions.seats.waitlists import waitlists_of
from admissions.storage import memos


def digest(job: Job) -> None:
    memos.forget_those_of_other_code()
    applications_by_department()
    year_statuses(list(Year.objects.order_by("-year")))
    for run in Run.objects.filter(published=True).order_by("-year"):
        for remember in (outlook_of, worth_a_call, waitlists_of, evaluate_against_outcomes):
            remember(run)
        results_of(run.year, run)
        answer_outcomes(run.year)
    for year in Year.objects.order_by("-year"):
        competition_in(year)
        AnnualReport(year.year).of_unit(UNIVERSITY)
    with queue.completing(job):
        Job.objects.filter(kind=job.kind, id__lt=job.id).exclude(state__in=Job.OPEN).delete()
