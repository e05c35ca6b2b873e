"""The database as a `Market`."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.db.models import Case, Q, QuerySet, When

from admissions.catalogue import places
from admissions.catalogue.links import lineages
from admissions.catalogue.names import stem
from admissions.models import Applicant, Choice, Department, Quota, Year, named_scores
from admissions.models.steps import TURNS_UP
from admissions.storage import bulk
from admissions.storage.slow_work import before_reading_a_year
from modeling.known import what_is_known
from modeling.market import DECISION_CODES, QUOTAS, TRAITS, Market

DECISION_CODE = Case(*(When(decision=name, then=code) for name, code in DECISION_CODES.items()))
HAS_HAD_SEAT = Q(gave_up=True) | Q(registered=True)


class Record(NamedTuple):
    """A market of RECORDED choices, with the name of each pool by its code."""

    market: Market
    pools: list[str]


def load_market(last_year: int, first_year: int = 0, applying_to: list[int] | None = None) -> Market:
    """What can be trusted of `load_record`."""
    return what_is_known(load_record(last_year, first_year, applying_to).market).market


def with_grades(market: Market, last_year: int) -> Market:
    graded = Applicant.objects.filter(year__lte=last_year).exclude(grades="").order_by("year", "number")
    by_id = {
        applicant_id: dict(named_scores.from_text(text)) for applicant_id, text in graded.values_list("id", "grades")
    }
    return (
        replace(market, grades=pd.DataFrame(list(by_id.values()), list(by_id), dtype=float).sort_index(axis=1))
        if by_id
        else market
    )


def load_record(last_year: int, first_year: int = 0, applying_to: list[int] | None = None) -> Record:
    """The lists of these years: everybody's, or those of the people `applying_to` some departments.

    Rows are in the order of exam numbers and names, so that the order of loading influences nothing.
    """
    before_reading_a_year()
    years = first_year, last_year
    applicants = Applicant.objects.filter(year__range=years)
    # For the whole past SQLite would take the index on the year, which is far slower than reading straight through.
    choice_rows = Choice.objects.filter(year__range=years) if first_year else Choice.objects.exclude(year__gt=last_year)
    if applying_to is not None:
        # Years one by one, since a range of them leaves the index on year and department unused.
        each_year = list(Year.objects.filter(year__range=years).values_list("year", flat=True))
        applicant_ids = Choice.objects.filter(year__in=each_year, department__in=applying_to).values("applicant")
        applicants = Applicant.objects.filter(id__in=applicant_ids)
        choice_rows = Choice.objects.filter(applicant__in=applicant_ids)

    with bulk.snapshot():
        people = bulk.read(applicants, "id", "year", "number", "location").sort_values(["year", "number"])
        counties = people["location"].map(places.counties())
        choices = _read_choices(choice_rows)
        quotas = bulk.read(Quota.in_force().filter(year__range=years), *QUOTAS.columns)
        departments, links = _read_departments(choices["department"].unique())

    pools = pd.Index(sorted({"", *choices["pool"].unique(), *quotas["pool"]}))  # the regular one has the code 0
    quotas = quotas.assign(pool=pools.get_indexer(quotas["pool"])).sort_values(["year", "department", "pool"])
    person_row = pd.Index(people["id"]).get_indexer(choices["applicant"])
    department_row = departments.index.get_indexer(choices["department"])
    choices = choices.assign(
        year=people["year"].to_numpy()[person_row],
        location=counties.array.take(person_row),
        pool=pools.get_indexer(choices["pool"]),
    )
    choices = choices.iloc[np.lexsort((choices["pool"], department_row, person_row))].reset_index(drop=True)
    return Record(Market.of(choices, departments, quotas, links), pools.tolist())


def _read_choices(rows: QuerySet[Choice]) -> pd.DataFrame:
    """The columns of RECORDED that do not come from the applicant. Those that most rows lack are read apart."""
    choices = bulk.read_integers(
        rows,
        *("id", "applicant", "department", "position"),
        decision=DECISION_CODE,
        offered=bulk.flag("offered"),
        enrolled=bulk.flag("enrolled"),
    )
    for name in ("position", "offered", "enrolled"):
        choices[name] = choices[name].where(choices[name] != bulk.NULL_INTEGER)
    has_more = ~Q(pool="") | Q(paid=False) | Q(attended__isnull=False) | Q(total__isnull=False) | HAS_HAD_SEAT
    annotated = rows.filter(has_more).annotate(turns_up=TURNS_UP, has_had_seat=Case(When(HAS_HAD_SEAT, then=1)))
    more = bulk.read(annotated, "id", "pool", "total", "has_had_seat", "turns_up", "attended")
    more = more.astype({"id": int, "pool": object}).set_index("id").reindex(choices["id"]).set_axis(choices.index)
    return choices.assign(
        pool=more["pool"].fillna(""),
        attended=more["turns_up"],
        is_absent=more["attended"] == 0,
        total=more["total"],
        has_had_seat=more["has_had_seat"].notna(),
    )


def _read_departments(in_use: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """DEPARTMENTS and LINKS."""
    catalogue = bulk.read(Department.objects.all(), "id", "key", "name", *TRAITS, ours="institution__ours")
    catalogue, links = lineages(catalogue.set_index("id"))
    departments = catalogue[catalogue.index.isin(in_use)].sort_values(["institution", "key"])
    return departments.assign(subject=departments["name"].map(stem)), links
