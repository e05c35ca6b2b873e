"""Whom to phone: those who have an offer or will probably get one, and could go either way."""

import pandas as pd
from msgspec import field

from admissions.catalogue.labels import full_names
from admissions.models import Decision, Run
from admissions.runs.known import known_of
from admissions.seats.dashboard import DECIMALS, DepartmentRow, remembered_report
from admissions.seats.intake import Intake
from admissions.seats.outlook import APPLICATION, expected_lists

EITHER_WAY = 0.25, 0.75
EVEN_CHANCE = 0.5


class Call(DepartmentRow, frozen=True):
    """Somebody worth a call. `rival` names where they are likeliest to go instead, if the method can tell."""

    applicant_id: int
    number: str = field(name="applicant")
    name: str
    decision: str
    position: int | None
    probability: float
    rival: str


def calls_of(run: Run) -> list[Call]:
    """The departments most at risk first, and in each the least certain."""
    return remembered_report(run.year, run, Call, _work_out_calls)


def _work_out_calls(year: int, intakes: list[Intake]) -> list[Call]:
    if not any(intake.has_decided for intake in intakes):
        return []
    decided = [each for each in expected_lists(year, intakes, known_of(year)) if each.basis == "decisions"]
    if not decided:
        return []
    department_names = {intake.department.id: intake.department.name for intake in intakes}
    rows = pd.concat(_worth_a_call(expected.offers) for expected in decided).drop_duplicates(APPLICATION)
    rival_names = full_names(rows["rival_id"].dropna().astype(int))
    return [
        Call(
            department_id=row.department_id,
            department_name=department_names[row.department_id],
            pool=row.pool,
            applicant_id=row.applicant_id,
            number=row.number,
            name=row.name,
            decision=row.decision,
            position=None if pd.isna(row.position) else int(row.position),
            probability=round(row.probability, DECIMALS),
            rival=rival_names.get(row.rival_id, ""),
        )
        for row in rows.itertuples()
    ]


def _worth_a_call(offers: pd.DataFrame) -> pd.DataFrame:
    will_get_an_offer = (offers["decision"] == Decision.ACCEPTED) | (offers["reached"] >= EVEN_CHANCE)
    is_open = offers["probability"].between(*EITHER_WAY) & offers["enrolled"].isna()
    return offers[will_get_an_offer & is_open].sort_values(
        "probability", key=lambda probability: (probability - EVEN_CHANCE).abs(), kind="stable"
    )
