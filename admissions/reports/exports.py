"""The tables that leave Seatwise for other programs, with their documented columns, and names as that year's files spelt them."""

from collections.abc import Iterable
from itertools import groupby

import pandas as pd

from admissions.catalogue import places
from admissions.catalogue.labels import own_names_as_spelt
from admissions.core import formats
from admissions.models import Choice, Quota, Ranking, Run, Spelling
from admissions.models.steps import AFTER_PLACEMENT, BEFORE_DECISION
from admissions.reports.ranked_list import by_department_name
from admissions.runs.scope import Scope
from admissions.seats.calls.sheets import YearCalls
from admissions.seats.cutting import CutList, steps_of
from admissions.seats.dashboard import regular_and_extra
from admissions.seats.depths import forecast_by_depth
from admissions.seats.loading import load_every_intake, load_intakes
from admissions.seats.merit_lists import merit_list
from admissions.seats.orders import order_by_scores
from admissions.seats.outlook import outlook_of
from admissions.seats.results import results_of
from admissions.seats.rosters import Entry, entries_of
from admissions.seats.waitlists import waitlists_of
from admissions.storage import bulk
from modeling.frames import FrameSchema
from modeling.ranks import DECIMALS

# In these, `applicant` is the exam number and `department` is the name.
RANKINGS = FrameSchema(
    {"department": str, "applicant": str, "rank": int, "probability": float, "matching_level": int, "score": float}
    | {"method": str, "name": str, "decision": str, "position": "Int64", "pool": str}
)
FORECAST = FrameSchema(
    {"department": str, "offers": int, "expected": float, "low": int, "high": int, "chance_full": float, "quota": int}
)
SEATS = FrameSchema(
    {
        "department": str,
        "quota": int,
        "basis": str,
        "expected": float,
        "low": "Int64",
        "high": "Int64",
        "risk": float,
        "quota_assumed": int,
    }
)
RESULTS = FrameSchema(
    {"department": str}
    | dict.fromkeys(("quota", "placed", "empty", "gave_up", "registered"), "Int64")
    | {"first_forecast": float, "last_forecast": float}
)
QUOTAS = FrameSchema({"department": str, "pool": str, "quota": int, "waitlist": "Int64", "last_reached": "Int64"})
CHOICES = FrameSchema(
    {
        **dict.fromkeys(("applicant", "institution", "department"), str),
        "year": int,
        **dict.fromkeys(("name", "location", "decision"), str),
        "position": "Int64",
        "pool": str,
        **dict.fromkeys(("offered", "enrolled"), "Int64"),
        **dict.fromkeys(("college", "domain", "subdomain", "field_source", "location_as_given"), str),
        **dict.fromkeys(("paid", "attended"), "Int64"),
        "total": float,
        **dict.fromkeys(("gave_up", "registered"), "Int64"),
    }
)
PLAN = FrameSchema(
    {"year": int, "applicant": str, "name": str, "institution": str, "department": str}
    | {"decision": str, "position": "Int64", "pool": str}
)
WAITLISTS = FrameSchema(
    {"institution": str, "department": str, "quota": int, "reached": int, "low": int, "high": int}
    | {"expected": float, "chance_full": float, "last_year": "Int64"}
)
CUTOFFS = FrameSchema(
    {"department": str, "pool": str, "cutoff": float, "accepted": int, "waitlisted": int}
    | {"expected": float, "low": int, "high": int, "chance_full": float}
)
CALLS = FrameSchema(
    {"department": str, "applicant": str, "probability": float, "rival": str}
    | {"name": str, "decision": str, "position": "Int64", "pool": str, "heard": str}
)


def export_calls(run: Run) -> pd.DataFrame:
    names = own_names_as_spelt(run.year)
    rows = [
        formats.to_plain(call) | {"department": names[call.department_id], "heard": call.heard}
        for call in YearCalls(run.year, run).about_offers
    ]
    return CALLS.conform(pd.DataFrame(rows, columns=CALLS.columns))


def export_rankings(rankings: Iterable[Ranking]) -> pd.DataFrame:
    rows = formats.to_plain(by_department_name(rankings))
    return RANKINGS.conform(pd.DataFrame(rows, columns=RANKINGS.columns)).round(DECIMALS)


def export_forecast(run: Run, rankings: Iterable[Ranking]) -> pd.DataFrame:
    names = own_names_as_spelt(run.year)
    rows = [
        {"department": names[intake.department.id], **depth}
        for intake in load_intakes(run, rankings)
        for depth in formats.to_plain(forecast_by_depth(intake))
    ]
    return FORECAST.conform(pd.DataFrame(rows, columns=FORECAST.columns)).sort_values(["department", "offers"])


def export_seats(run: Run) -> pd.DataFrame:
    names, (regular, _extra) = own_names_as_spelt(run.year), regular_and_extra(outlook_of(run))
    rows = [
        (names[row.department_id], row.quota, row.basis, row.seats, row.low, row.high, row.risk, row.quota_assumed)
        for row in regular
    ]
    return SEATS.conform(pd.DataFrame(rows, columns=SEATS.columns))


def export_results(year: int) -> pd.DataFrame:
    names, (regular, _extra) = own_names_as_spelt(year), regular_and_extra(results_of(year, run=None))
    rows = [
        formats.to_plain(row)
        | {
            "department": names[row.department_id],
            "placed": row.placed,
            "first_forecast": row.first_expected,
            "last_forecast": row.expected,
        }
        for row in regular
    ]
    return RESULTS.conform(pd.DataFrame(rows, columns=RESULTS.columns))


def export_quotas(year: int) -> pd.DataFrame:
    quotas = bulk.read(Quota.in_force().filter(year=year), *QUOTAS.columns)
    named = quotas.assign(department=quotas["department"].map(own_names_as_spelt(year)))
    return QUOTAS.conform(named).sort_values(["department", "pool"])


def export_cutoffs(run: Run, rankings: Iterable[Ranking]) -> pd.DataFrame:
    """Of the ranked departments whose scores are loaded."""
    names, rows = own_names_as_spelt(run.year), []
    for department, of_department in groupby(load_every_intake(run.year, run, rankings), lambda each: each.department):
        intakes = list(of_department)
        if not intakes[0].pool and intakes[0].is_scored and (order := order_by_scores(intakes[0])):
            steps = steps_of([merit_list(each, order) for each in intakes])
            rows += [{"department": names[department.id], **step} for step in formats.to_plain(steps)]
    table = CUTOFFS.conform(pd.DataFrame(rows, columns=CUTOFFS.columns))
    return table.round({"expected": DECIMALS, "chance_full": DECIMALS}).sort_values(
        ["department", "pool"], kind="stable"
    )


def export_waitlists(run: Run, with_rivals: bool) -> pd.DataFrame:
    rows = formats.to_plain(waitlists_of(run, with_rivals))
    return WAITLISTS.conform(pd.DataFrame(rows, columns=WAITLISTS.columns))


def export_plan(scope: Scope, lists: list[CutList]) -> pd.DataFrame:
    """The decisions that a plan makes for every applicant, in the layout that the importer reads."""
    people = bulk.read(
        scope.applications.distinct(), "applicant_id", applicant="applicant__number", name="applicant__name"
    )
    rows = pd.DataFrame(entries_of(lists), columns=Entry._fields).merge(people)
    department = scope.department
    return PLAN.conform(
        rows.assign(year=scope.year, institution=department.institution.name, department=department.name)
    )


def export_choices(year: int) -> pd.DataFrame:
    choices = bulk.read(
        Choice.objects.filter(year=year),
        *("year", "decision", "position", "pool", "offered", "enrolled", "department_id"),
        *BEFORE_DECISION,
        *AFTER_PLACEMENT,
        applicant="applicant__number",
        name="applicant__name",
        location_as_given="applicant__location",
    )
    departments = bulk.read(
        Spelling.objects.filter(year=year),
        "department_id",
        institution="institution_name",
        department="department_name",
        college="department__college",
        domain="department__domain",
        subdomain="department__subdomain",
        field_source="department__source",
    )
    rows = choices.merge(departments, on="department_id")
    rows["location"] = rows["location_as_given"].map(places.counties())
    return CHOICES.conform(rows).sort_values(["applicant", "institution", "department", "pool"])
