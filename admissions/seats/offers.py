"""A department's applicants as a list of offers, each with their chance of taking it."""

import json
from collections.abc import Iterable

import numpy as np
import pandas as pd
from django.db.models import F, TextField
from django.db.models.functions import Cast
from scipy.special import logit

from admissions.models import Choice, Decision, Method, Ranking, Run, Score
from admissions.storage import bulk
from modeling.market import Stage
from modeling.seats.forecast import USUAL_SWING, chances_in_order, list_order

CURVE = ["a", "b", "c"]


def swing_of(run: Run, method: str) -> float:
    return float(run.backtest.get(method, {}).get("swing", USUAL_SWING))


def applications(year: int, departments: Iterable[int], rankings: Iterable[Ranking]) -> pd.DataFrame:
    """Each application with its decision and outcome and, from its department's ranking, `probability` and the curve.

    Somebody who was added since the run is given the department's average, and has no `level`.
    """
    rows = bulk.read(
        Choice.objects.filter(year=year, department__in=list(departments)),
        *("department", "applicant", "decision", "position", "pool", "enrolled"),
        number="applicant__number",
        name="applicant__name",
    )
    scores = Score.objects.filter(ranking__in=[ranking.id for ranking in rankings])
    scores = scores.annotate(curve=Cast(F("detail__curve"), TextField()))
    found = bulk.read(scores, "applicant", "probability", "level", "curve", department="ranking__department")
    flat = logit(found["probability"].to_numpy(float).clip(1e-9, 1 - 1e-9))
    curves = json.loads(f"[{','.join(found.pop('curve').astype(object).fillna('null'))}]")
    found[CURVE] = np.array([curve or (level, 0, 0) for curve, level in zip(curves, flat, strict=True)]).reshape(-1, 3)
    numbers = ["probability", *CURVE]
    rows = rows.merge(found, how="left").astype(dict.fromkeys(["position", "enrolled", "level", *numbers], float))
    rows[numbers] = rows[numbers].fillna(rows.groupby("department")[numbers].transform("mean"))
    return rows.sort_values(["department", "number"], ignore_index=True)


def decided_list(rows: pd.DataFrame) -> pd.DataFrame:
    """One department's accepted and then wait-listed, by position, without extra quotas."""
    rows = rows[rows["decision"].isin([Decision.ACCEPTED, Decision.WAITLISTED]) & (rows["pool"] == "")]
    return rows.sort_values(["decision", "position"], kind="stable")


def decided_offers(rows: pd.DataFrame, run: Run, ranking: Ranking) -> pd.DataFrame:
    """`decided_list` for a forecast. If the run came before the decisions, their positions are taken into account."""
    listed = decided_list(rows)
    places = [(listed["decision"] == Decision.WAITLISTED).to_numpy(), listed["position"].fillna(np.inf).to_numpy()]
    listed = listed.iloc[list_order(places, listed["probability"].to_numpy())]
    early = ranking.method == Method.CHOICE and run.inputs["stages"][str(ranking.department_id)]["stage"] == Stage.LISTS
    return in_order(listed, len(rows)) if early and listed["position"].notna().all() else listed


def in_order(listed: pd.DataFrame, applicants: int) -> pd.DataFrame:
    """With each probability as it is at that place in the order of merit. Whoever has withdrawn takes no seat."""
    chances = chances_in_order(listed[CURVE].to_numpy(), applicants)
    return listed.assign(probability=np.where(listed["decision"] == Decision.WITHDRAWN, 0.0, chances))
