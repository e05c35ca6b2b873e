"""Replay a past year as it stood at the same stage, and measure rankings against what happened."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from modeling.seats.forecast import estimate_swing
from modeling.market import UNDECIDED, Market, Stage
from modeling.paper.matching import enrolled_by_level, matching_performance
from modeling.ranks import auc, mean_rank

BINS = 10
MOST = 0.5


def stages(market: Market, year: int) -> pd.DataFrame:
    """For each of our departments: its `stage`, and the share of its applicants' rival decisions that are known."""
    rows = market.choices.assign(ours=market.trait("ours"), decided=market.choices["decision"] != UNDECIDED)
    rows = rows[rows["year"] == year]
    rivals = rows[~rows["ours"]].groupby("applicant")["decided"].agg(known="sum", listed="size")
    own = rows[rows["ours"]].join(rivals, on="applicant").groupby("department")
    known = (own["known"].sum() / own["listed"].sum()).fillna(0)
    stage = np.where(own["decided"].any(), np.where(known > MOST, Stage.EVERYBODY, Stage.OURS), Stage.LISTS)
    return pd.DataFrame({"stage": stage, "rivals_known": known.round(3)})


def hide_decisions(market: Market, hidden: np.ndarray) -> Market:
    choices = market.choices.copy()
    choices.loc[hidden, ["decision", "position", "pool"]] = UNDECIDED, np.nan, 0
    return replace(market, choices=choices)


def announced(market: Market, year: int) -> np.ndarray:
    """For each department, whether its decisions of `year` are known; for one that has closed, whether most like it are."""
    now = market.choices[market.choices["year"] == year]
    decided = (now["decision"] != UNDECIDED).groupby(now["department"]).any()
    ours = market.departments["ours"]
    usual = decided.groupby(ours).mean().reindex([False, True]).fillna(0) > MOST
    return decided.reindex(ours.index).fillna(ours.map(usual)).to_numpy(bool)


def replay(market: Market, past: int, like: int) -> Market:
    """`past` before its outcomes, with the decisions of those departments only that have announced theirs in `like`."""
    earlier = market.before_outcomes(past)
    return hide_decisions(
        earlier, (earlier.choices["year"] == past).to_numpy() & ~announced(market, like)[earlier.department_rows]
    )


def truth(market: Market, year: int) -> pd.DataFrame:
    """Our applications of `year` with their outcomes, and as `baseline` the department's yield the year before."""
    own = market.own()
    offers = own[(own["year"] < year) & (own["offered"] == 1) & own["enrolled"].notna()]
    offers = offers[offers["year"] == offers["year"].max()]
    rows = own.loc[own["year"] == year, ["applicant", "department", "location", "offered", "enrolled"]]
    yields = offers.groupby("department")["enrolled"].mean()
    return rows.assign(baseline=rows["department"].map(yields).astype(float).fillna(offers["enrolled"].mean()))


def log_loss(probability: np.ndarray, outcome: np.ndarray) -> float:
    return float(-np.log(np.where(outcome == 1, probability, 1 - probability).clip(0.005)).mean())


def calibration(probability: np.ndarray, outcome: np.ndarray, bins: int = BINS) -> list[list[float]]:
    """For each used tenth of the probability scale: the mean forecast, the share who enrolled, and how many."""
    group = (probability * bins).astype(int).clip(0, bins - 1)
    sizes = np.bincount(group)
    sums = zip(np.bincount(group, probability), np.bincount(group, outcome), sizes, strict=True)
    return [[round(forecast / size, 4), round(seen / size, 4), int(size)] for forecast, seen, size in sums if size]


def _measures(probability: np.ndarray, outcome: np.ndarray, baseline: np.ndarray) -> dict[str, Any]:
    bins = calibration(probability, outcome)
    return {
        "offers": len(outcome),
        "expected": float(probability.sum()),
        "variance": float(probability @ (1 - probability)),
        "enrolled": int(outcome.sum()),
        "log_loss": log_loss(probability, outcome),
        "baseline_log_loss": None if np.isnan(baseline).any() else log_loss(baseline, outcome),
        "calibration": bins,
        "calibration_error": sum(abs(forecast - seen) * size for forecast, seen, size in bins) / len(outcome),
    }


def evaluate(rows: pd.DataFrame) -> tuple[dict[str, Any], dict[int, dict[str, Any]]]:
    """The university's and each department's figures, from one method's ranking rows joined to `truth`.

    Everything but MP is measured among offered applicants; the university's AUC is the departments', weighted by offers.
    """
    data = {name: rows[name].to_numpy() for name in rows}
    judged = (data["offered"] == 1) & ~np.isnan(data["enrolled"])
    if not judged.any():
        return {}, {}
    departments = {}
    for department, everybody in rows.groupby("department").indices.items():
        if len(offers := everybody[judged[everybody]]):
            score, outcome = data["score"][offers], data["enrolled"][offers]
            by_level = enrolled_by_level(data["level"][everybody], data["enrolled"][everybody])
            place = (mean_rank(score) - 0.5) / len(score)
            departments[int(department)] = _measures(data["probability"][offers], outcome, data["baseline"][offers]) | {
                "auc": auc(score, outcome) if 0 < outcome.mean() < 1 else None,
                "by_level": by_level,
                "mp": matching_performance(by_level),
                "fifths": [
                    float(outcome[fifth].mean()) if fifth.any() else None for fifth in (place < 0.2, place > 0.8)
                ],
            }
    places = rows[judged & (data["location"] != "")].groupby("location")
    university = _measures(*(data[name][judged] for name in ("probability", "enrolled", "baseline"))) | {
        "departments": len(departments),
        "swing": estimate_swing(list(departments.values())),
        "auc": pooled_auc(list(departments.values())),
        "mp": float(np.median([found["mp"] for found in departments.values()])),
        "locations": [[str(name), len(g), g["probability"].mean(), g["enrolled"].mean()] for name, g in places],
    }
    return university, departments


def pooled_auc(departments: list[dict[str, Any]]) -> float | None:
    measured = [(found["auc"], found["offers"]) for found in departments if found["auc"] is not None]
    return (
        sum(value * offers for value, offers in measured) / sum(offers for _, offers in measured) if measured else None
    )


def winner(results: dict[str, dict[int, dict[str, Any]]]) -> str | None:
    """The method with the best AUC over all departments; where a method has no ranking, it counts as chance."""
    everything = {department: found for departments in results.values() for department, found in departments.items()}
    scores = {
        method: pooled_auc(
            [departments.get(d) or found | {"auc": found["auc"] and 0.5} for d, found in everything.items()]
        )
        or 0
        for method, departments in results.items()
        if departments
    }
    return max(scores, key=scores.__getitem__, default=None)
