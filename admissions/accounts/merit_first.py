"""Merit first: a committee sees no model output for a year until merit is settled there. See `access` for its use."""

from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from admissions.models import Choice, Decision, Department, PlanEntry
from admissions.models.steps import TURNS_UP
from modeling.seats.merit import has_scores, is_full_order

DepartmentYear = tuple[int, int]


class ScoreCount(NamedTuple):
    """Of a department's applicants who are neither absent nor withdrawn, those who have a total."""

    scored: int
    still_in: int

    @property
    def is_loaded(self) -> bool:
        return has_scores(self.scored, self.still_in)


def _still_in(choices: QuerySet[Choice]) -> QuerySet[Choice]:
    return choices.alias(may_come=Coalesce(TURNS_UP, 1)).filter(may_come=1).exclude(decision=Decision.WITHDRAWN)


def count_scores(choices: QuerySet[Choice]) -> dict[DepartmentYear, ScoreCount]:
    """A total of 0 is a score only for somebody who is known to have attended."""
    counts = (
        _still_in(choices)
        .alias(turns_up=TURNS_UP)
        .values_list("department", "year")
        .annotate(
            scored=Count("applicant", distinct=True, filter=Q(total__isnull=False, turns_up=1)),
            still_in=Count("applicant", distinct=True),
        )
    )
    return {(department_id, year): ScoreCount(*count) for department_id, year, *count in counts}


def where_merit_is_settled(departments: QuerySet[Department]) -> set[DepartmentYear]:
    """Where the scores are loaded, or the department's own members have saved a full order."""
    counts = count_scores(Choice.objects.filter(department__in=departments))
    applications = Choice.objects.filter(applicant=OuterRef("applicant"), department=OuterRef("plan__department"))
    orders = (
        PlanEntry.objects.filter(
            Exists(_still_in(applications)), plan__department__in=departments, plan__by_committee=True
        )
        .values_list("plan", "plan__department", "plan__year")
        .annotate(Count("applicant", distinct=True))
    )
    return {where for where, count in counts.items() if count.is_loaded} | {
        (department_id, year)
        for _plan, department_id, year, ordered in orders
        if is_full_order(ordered, counts[department_id, year].still_in)
    }
