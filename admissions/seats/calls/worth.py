"""Who is worth a call: somebody who could go either way between us and another school, in a department that may not fill."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from django.db.models import Q
from msgspec import Struct

from admissions.catalogue.labels import full_names
from admissions.models import Choice, Decision, Department, Run, Score, Site
from admissions.runs.known import known_of
from admissions.seats.dashboard import DECIMALS
from admissions.seats.loading import load_decided_intakes
from admissions.seats.outlook import ExpectedList, all_offers, expected_lists
from admissions.storage.memos import WHOLE, remembered_part
from modeling.results import Destination

EITHER_WAY = 0.25, 0.75
EVEN_CHANCE = 0.5
LEAST_RISK = 0.001  # so that the people of a list that is sure to fill are still in order


class Prospect(Struct, frozen=True, array_like=True):
    """One entry on one of our lists. `rival` is where they are likeliest to go instead, if the method can tell."""

    department_id: int
    applicant_id: int
    pool: str
    number: str
    name: str
    decision: str
    position: int | None
    probability: float | None = None
    rival: str = ""


def worth_a_call(run: Run, only: Department | None = None) -> list[Prospect]:
    """Each person once, under the department that has most to gain, and those with most at stake first."""

    def whole_and_by_department() -> dict[str, list[Prospect]]:
        parts = {WHOLE: _work_out(run)}
        for prospect in parts[WHOLE]:
            parts.setdefault(str(prospect.department_id), []).append(prospect)
        return parts

    key, part = f"calls of run {run.id}", str(only.id) if only else WHOLE
    return remembered_part(key, part, Site.get().revision, whole_and_by_department, list[Prospect]) or []


def _work_out(run: Run) -> list[Prospect]:
    year, intakes = run.year, load_decided_intakes(run)
    decided = expected_lists(year, intakes, known_of(year)) if intakes else []
    if not decided:
        return []
    offers = _likely_offers(decided)
    offers["has_another_of_ours"] = offers.groupby("applicant_id")["department_id"].transform("nunique") > 1
    rows = offers[offers["probability"].between(*EITHER_WAY) & offers["enrolled"].isna()]
    rows = _with_rivals(rows, _open_destinations(year, decided))
    rows = rows[~rows["is_between_ours"]]

    # A little more liking for us moves somebody here from outside in proportion to both chances. That wins a seat
    # only if the list would otherwise end short.
    stake = rows["probability"] * rows["goes_outside"] * rows["reached"] * rows["risk"].clip(lower=LEAST_RISK)
    rows = rows.assign(stake=stake).sort_values(["stake", "number"], ascending=[False, True], kind="stable")
    rival_names = full_names(rows["rival_id"].dropna().astype(int))
    return [
        Prospect(
            department_id=row.department_id,
            applicant_id=row.applicant_id,
            pool=row.pool,
            number=row.number,
            name=row.name,
            decision=row.decision,
            position=None if pd.isna(row.position) else int(row.position),
            probability=round(row.probability, DECIMALS),
            rival=rival_names.get(row.rival_id, ""),
        )
        for row in rows.drop_duplicates("applicant_id").itertuples()
    ]


def _likely_offers(lists: Sequence[ExpectedList]) -> pd.DataFrame:
    """With the list's `risk` of a shortfall."""
    risks = np.repeat([each.summary.risk or 0.0 for each in lists], [len(each.offers) for each in lists])
    offers = all_offers(lists).assign(risk=risks)
    return offers[(offers["decision"] == Decision.ACCEPTED) | (offers["reached"] >= EVEN_CHANCE)]


def _open_destinations(year: int, lists: Sequence[ExpectedList]) -> dict[tuple[int, int], list[Destination]]:
    """By applicant and department, likeliest first, without those that have fallen away since the run.

    A method that gives no explanations has no entries.
    """
    is_closed = Q(decision__in=[Decision.REJECTED, Decision.WITHDRAWN]) | Q(attended=False)
    closed = set(Choice.objects.filter(is_closed, year=year, pool="").values_list("applicant", "department"))
    scores = Score.objects.filter(ranking__in={each.intake.ranking for each in lists}, detail__isnull=False)
    return {
        (applicant_id, department_id): [
            place for place in explanation.elsewhere if (applicant_id, place.department_id) not in closed
        ]
        for applicant_id, department_id, explanation in scores.values_list("applicant", "ranking__department", "detail")
    }


def _with_rivals(rows: pd.DataFrame, destinations: dict[tuple[int, int], list[Destination]]) -> pd.DataFrame:
    """Adds the likeliest `rival_id`, whether the contest `is_between_ours`, and the chance that the person `goes_outside`."""
    our_ids = set(Department.objects.filter(institution__ours=True).values_list("id", flat=True))
    rival_ids, are_between_ours, chances_outside = [], [], []
    for row in rows.itertuples():
        places = destinations.get((row.applicant_id, row.department_id))
        rival_id = next((place.department_id for place in places or () if place.department_id), None)
        stays_with_us = sum(place.probability for place in places or () if place.department_id in our_ids)
        rival_ids.append(rival_id)
        are_between_ours.append(row.has_another_of_ours if places is None else rival_id in our_ids)
        chances_outside.append(max(1 - row.probability - stays_with_us, 0))
    return rows.assign(
        rival_id=pd.Series(rival_ids, rows.index, float),
        is_between_ours=pd.Series(are_between_ours, rows.index, bool),
        goes_outside=pd.Series(chances_outside, rows.index, float),
    )
