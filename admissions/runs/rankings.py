"""Reading a finished run."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import pandas as pd
from django.db.models import Case, F, FilteredRelation, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Coalesce

from admissions import bulk
from admissions.models import Decision, Method, Ranking, Run, Score

STAND_INS = (Method.CHOICE, Method.POOLED)
FIELDS = (
    "department",
    "applicant",
    "number",
    "name",
    "rank",
    "probability",
    "level",
    "score",
    "method",
    "decision",
    "position",
    "pool",
    "enrolled",
)
SORTS: dict[str, tuple[Any, ...]] = {
    "rank": (),
    "applicant": ("number",),
    "decision": (
        Case(*(When(decision=name, then=i) for i, name in enumerate(Decision.values)), default=9),
        "pool",
        F("position").asc(nulls_last=True),
    ),
}


def shown(rankings: Iterable[Ranking], method: str) -> dict[int, Ranking]:
    """Each department's ranking by `method` or, where that has none, by the run's stand-in."""
    order = [method, *STAND_INS, *Method.values]
    usable = sorted((ranking for ranking in rankings if not ranking.gap), key=lambda r: -order.index(r.method))
    return {ranking.department_id: ranking for ranking in usable}


def of_run(run: Run, rankings: QuerySet[Ranking], method: str = "") -> dict[int, Ranking]:
    return shown(rankings.filter(run=run).defer("report").select_related("department"), method or run.lead)


def scores(rankings: Iterable[Ranking]) -> QuerySet[Any]:
    """Scores in rank order, each with the applicant's decision and outcome as they are now."""
    here = FilteredRelation("applicant__choices", condition=Q(applicant__choices__department=F("department")))
    rows = Score.objects.filter(ranking__in=[ranking.id for ranking in rankings])
    rows = rows.annotate(department=F("ranking__department"), method=F("ranking__method")).annotate(here=here)
    return rows.annotate(
        number=F("applicant__number"),
        name=F("applicant__name"),
        decision=Coalesce("here__decision", Value(""), output_field=TextField()),
        pool=Coalesce("here__pool", Value(""), output_field=TextField()),
        position=F("here__position"),
        enrolled=F("here__enrolled"),
    ).order_by("department", "rank", "number")


def as_frame(rows: QuerySet[Any], *more: str) -> pd.DataFrame:
    return bulk.read(rows, *FIELDS, *more).astype({"position": "Int64", "enrolled": "Int64"})


def narrowed(
    rows: QuerySet[Any], search: str = "", level: int | None = None, decision: str = "", sort: str = ""
) -> QuerySet[Any]:
    """`sort` is a key of SORTS, with a minus before it for the reverse order."""
    if search := search.strip():
        rows = rows.filter(Q(number__icontains=unicodedata.normalize("NFKC", search)) | Q(name__icontains=search))
    if level:
        rows = rows.filter(level=level)
    if decision:
        rows = rows.filter(decision="" if decision == "undecided" else decision)
    rows = rows.order_by(*SORTS.get(sort.removeprefix("-"), ()), "rank", "number")
    return rows.reverse() if sort.startswith("-") else rows
