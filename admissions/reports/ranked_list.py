"""A ranked list as the page, the API and the exports read it: its rows, its filters and its orders."""

from collections.abc import Iterable
from typing import Any

import django_filters
from django.db.models import Case, F, FilteredRelation, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _
from msgspec import Struct, field

from admissions.models import Applicant, Choice, Decision, Ranking, Run, Score, Spelling
from modeling.market import DECISIONS_BEST_FIRST
from modeling.paper.matching import LEVELS

UNDECIDED = "undecided"
_DECISION_ORDER = Case(
    *(When(decision=decision, then=place) for place, decision in enumerate(Decision.values)), default=len(Decision)
)
_ENTRY_ORDER = Case(
    When(enrolled=True, then=-1),
    *(When(decision=decision, then=place) for place, decision in enumerate(DECISIONS_BEST_FIRST)),
)
# What each order sorts by, before the rank.
SORTS = {
    "rank": (),
    "applicant": ("number",),
    "decision": (_DECISION_ORDER, "pool", F("position").asc(nulls_last=True)),
}


class RankedApplicant(Struct, frozen=True):
    """An applicant's score in a run, with their decision and outcome as they are now.

    `probability` is the chance of enrolling here if offered a seat; it is no measure of merit.
    """

    applicant_id: int = field(name="id")
    number: str = field(name="applicant")
    name: str
    department_name: str = field(name="department")
    rank: int
    probability: float
    level: int = field(name="matching_level")
    score: float
    method: str
    decision: str
    position: int | None
    pool: str
    enrolled: bool | None


def ranked_scores(rankings: Iterable[Ranking]) -> QuerySet[Any]:
    """Scores by department and rank, annotated with the other fields of RankedApplicant.

    The department's name is as that year's files spelt it. Absentees are left out, and somebody on two of the
    department's lists is shown once, with the entry where they were placed or else the better decision.
    """
    rankings = list(rankings)
    entries = Choice.objects.filter(applicant=OuterRef("applicant_id"), department=OuterRef("department_id"))
    best_entry = entries.order_by(_ENTRY_ORDER, "pool").values("id")[:1]
    # The years and departments only keep PostgreSQL from reading the whole table of choices for this join.
    application_here = Q(
        applicant__choices__id=Subquery(best_entry),
        applicant__choices__year__in=list(
            Run.objects.filter(id__in={each.run_id for each in rankings}).values_list("year", flat=True)
        ),
        applicant__choices__department__in=[each.department_id for each in rankings],
    )
    spelling = Spelling.objects.filter(year=OuterRef("applicant__year"), department=OuterRef("department_id"))
    scores = Score.objects.filter(ranking__in=rankings).annotate(department_id=F("ranking__department"))
    return (
        scores.annotate(application=FilteredRelation("applicant__choices", condition=application_here))
        .annotate(
            number=F("applicant__number"),
            name=F("applicant__name"),
            department_name=Coalesce(Subquery(spelling.values("department_name")), "ranking__department__name"),
            method=F("ranking__method"),
            decision=Coalesce("application__decision", Value(""), output_field=TextField()),
            position=F("application__position"),
            pool=Coalesce("application__pool", Value(""), output_field=TextField()),
            enrolled=F("application__enrolled"),
        )
        .filter(Q(application__attended=True) | Q(application__attended__isnull=True))
        .order_by("department_id", "rank", "number")
    )


def ranked_applicants(scores: QuerySet[Any]) -> list[RankedApplicant]:
    """Run a query that began as `ranked_scores`."""
    return [RankedApplicant(*row) for row in scores.values_list(*RankedApplicant.__struct_fields__)]


class RankedApplicants:
    """`ranked_applicants` for a paginator, which counts the rows and then reads one slice of them."""

    def __init__(self, scores: QuerySet[Any]) -> None:
        self.scores = scores

    def __len__(self) -> int:
        return self.scores.count()

    def __getitem__(self, page: slice) -> list[RankedApplicant]:
        return ranked_applicants(self.scores[page])


def by_department_name(rankings: Iterable[Ranking]) -> list[RankedApplicant]:
    """Everybody on several departments' lists."""
    return sorted(ranked_applicants(ranked_scores(rankings)), key=lambda row: row.department_name)


def sort_scores(scores: QuerySet[Any], sort: str, is_descending: bool) -> QuerySet[Any]:
    """`sort` is a key of SORTS."""
    ascending = scores.order_by(*SORTS[sort], "rank", "number")
    return ascending.reverse() if is_descending else ascending


def search_scores(scores: QuerySet[Any], _filter_name: str, search: str) -> QuerySet[Any]:
    return scores.filter(Applicant.matching(search, "applicant__"))


def _level_choices() -> list[tuple[int, str]]:
    return [(level, _("Level %(n)s") % {"n": level}) for level in reversed(LEVELS)]


class ScoreFilter(django_filters.FilterSet):
    """For `ranked_scores`. The page and the API each add `search_scores`, under a name of their own."""

    level = django_filters.ChoiceFilter(label=_("Matching level"), choices=_level_choices, empty_label=_("All levels"))
    decision = django_filters.ChoiceFilter(
        label=_("Decision"),
        choices=[*Decision.choices, (UNDECIDED, _("Not decided"))],
        empty_label=_("All decisions"),
        method="with_decision",
    )

    def with_decision(self, scores: QuerySet[Any], _filter_name: str, decision: str) -> QuerySet[Any]:
        return scores.filter(decision="" if decision == UNDECIDED else decision)
