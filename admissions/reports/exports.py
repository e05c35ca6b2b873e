"""The rankings and the choices as tables, with names as that year's files spelled them."""

from collections.abc import Iterable

import pandas as pd

from admissions.catalogue import places
from admissions.models import Choice, Ranking, Run, Spelling
from admissions.storage import bulk


def department_names(year: int, departments: pd.Series) -> pd.Series:
    spelled = Spelling.objects.filter(year=year, department__institution__ours=True).values_list(
        "department", "department_name"
    )
    scored = Ranking.objects.filter(run__year=year).values_list("department", "department__name").distinct()
    return departments.map(dict(scored) | dict(spelled))


def rankings(run: Run, chosen: Iterable[Ranking]) -> pd.DataFrame:
    return ranking_table(run, as_frame(scores(chosen)))


def ranking_table(run: Run, rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(
        department=department_names(run.year, rows["department"]),
        applicant=rows["number"],
        matching_level=rows["level"],
    )
    columns = [
        "department",
        "applicant",
        "rank",
        "probability",
        "matching_level",
        "score",
        "method",
        "name",
        "decision",
        "position",
        "pool",
    ]
    return rows.sort_values("department", kind="stable")[columns].round({"probability": 9, "score": 9})


def choices(year: int) -> pd.DataFrame:
    rows = bulk.read(
        Choice.objects.filter(year=year),
        *("year", "decision", "position", "pool", "offered", "enrolled", "department_id"),
        applicant="applicant__number",
        name="applicant__name",
        location_as_given="applicant__location",
    )
    names = bulk.read(
        Spelling.objects.filter(year=year),
        "department_id",
        institution="institution_name",
        department="department_name",
        **{trait: f"department__{trait}" for trait in ("college", "domain", "subdomain")},
        field_source="department__source",
    )
    rows = rows.merge(names).astype(dict.fromkeys(("position", "offered", "enrolled"), "Int64"))
    rows["location"] = rows["location_as_given"].map(places.counties())
    columns = "applicant institution department year name location decision position pool offered enrolled college domain subdomain"
    return rows[[*columns.split(), "field_source", "location_as_given"]].sort_values(
        ["applicant", "institution", "department"]
    )
