"""Measure rankings against what happened."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from msgspec.structs import asdict, replace

from modeling.frames import FrameSchema
from modeling.market import Market, ancestors, settled_offers
from modeling.paper.matching import enrolled_by_level, matching_performance
from modeling.ranks import auc, mean_rank
from modeling.results import (
    CalibrationBin,
    DepartmentMeasures,
    Evaluation,
    Fifths,
    LocationMeasures,
    Measures,
    UniversityMeasures,
)
from modeling.seats.forecast import estimate_swing

CALIBRATION_BINS = 10
LEAST_PROBABILITY = 0.005  # in the log loss, so that one confident miss cannot outweigh everything else
CHANCE_AUC = 0.5

# Our applications of one year with their outcomes. `baseline` is the department's yield the year before.
OUTCOMES = FrameSchema(
    {"applicant": int, "department": int, "location": str, "offered": float, "enrolled": float, "baseline": float}
)
# One method's scores beside those outcomes, with nothing that says who anybody is.
JUDGED = FrameSchema(
    {name: kind for name, kind in OUTCOMES.types.items() if name != "applicant"}
    | {"score": float, "probability": float, "level": int}
)


def outcomes(market: Market, year: int) -> pd.DataFrame:
    """OUTCOMES of `year`. A department that made no offers the year before, nor its ancestors, has the university's yield."""
    own = market.own()
    earlier_offers = own[(own["year"] < year) & settled_offers(own["offered"], own["enrolled"])]
    last_offers = earlier_offers[earlier_offers["year"] == earlier_offers["year"].max()]
    applications = own[own["year"] == year]
    histories = market.histories(year, pd.concat([last_offers, applications]))
    last_yields = {department: rows.loc[rows["year"] < year, "enrolled"].mean() for department, rows in histories}
    baseline = applications["department"].map(last_yields).astype(float).fillna(last_offers["enrolled"].mean())
    return OUTCOMES.conform(
        applications.assign(baseline=baseline, offered=applications["offered"].mask(applications["is_estimated"]))
    )


def beside_outcomes(scores: pd.DataFrame, known_outcomes: pd.DataFrame) -> pd.DataFrame:
    """JUDGED rows, from OUTCOMES and from SCORES with their `department`."""
    return JUDGED.conform(scores.merge(known_outcomes, on=["applicant", "department"]))


def log_loss(probability: np.ndarray, enrolled: np.ndarray) -> float:
    probability_of_fact = np.where(enrolled == 1, probability, 1 - probability)
    return float(-np.log(probability_of_fact.clip(LEAST_PROBABILITY)).mean())


def calibration(probability: np.ndarray, enrolled: np.ndarray) -> tuple[CalibrationBin, ...]:
    """The bins that anybody falls into."""
    bin_of = (probability * CALIBRATION_BINS).astype(int).clip(0, CALIBRATION_BINS - 1)
    sums = zip(np.bincount(bin_of, probability), np.bincount(bin_of, enrolled), np.bincount(bin_of), strict=True)
    return tuple(
        CalibrationBin(float(round(forecast / size, 4)), float(round(observed / size, 4)), int(size))
        for forecast, observed, size in sums
        if size
    )


def evaluate(judged: pd.DataFrame) -> Evaluation | None:
    """Measure one method's JUDGED rows; None if no offer's outcome is known.

    Everything but MP is measured among those who were offered a seat.
    """
    departments = {
        int(department): _measure_department(applications, offers)
        for department, applications in judged.groupby("department")
        if len(offers := _settled_offers(applications))
    }
    if not departments:
        return None
    offers, each = _settled_offers(judged), list(departments.values())
    locations = tuple(
        LocationMeasures(str(location), len(rows), float(rows["probability"].mean()), float(rows["enrolled"].mean()))
        for location, rows in offers[offers["location"] != ""].groupby("location")
    )
    overall = _measure_offers(offers, auc=pooled_auc(each), mp=float(np.median([measures.mp for measures in each])))
    swing = estimate_swing(
        expected=np.array([measures.expected for measures in each]),
        variance=np.array([measures.variance for measures in each]),
        enrolled=np.array([measures.enrolled for measures in each]),
    )
    university = UniversityMeasures(**asdict(overall), departments=len(each), swing=swing, locations=locations)
    return Evaluation(university, departments)


def measure_with_ancestors(judged: pd.DataFrame, department: int, links: pd.DataFrame) -> DepartmentMeasures | None:
    """The department's own rows or, if it made no offers that year, those of all that it continues, as one."""
    for departments in ([department], ancestors(links, department)):
        applications = judged[judged["department"].isin(departments)]
        if len(offers := _settled_offers(applications)):
            return _measure_department(applications, offers)
    return None


def _settled_offers(judged: pd.DataFrame) -> pd.DataFrame:
    return judged[settled_offers(judged["offered"], judged["enrolled"])]


def _measure_offers(offers: pd.DataFrame, auc: float | None, mp: float) -> Measures:
    probability, enrolled, baseline = (offers[name].to_numpy() for name in ("probability", "enrolled", "baseline"))
    bins = calibration(probability, enrolled)
    return Measures(
        offers=len(offers),
        expected=float(probability.sum()),
        variance=float(probability @ (1 - probability)),
        enrolled=int(enrolled.sum()),
        log_loss=log_loss(probability, enrolled),
        baseline_log_loss=None if np.isnan(baseline).any() else log_loss(baseline, enrolled),
        calibration=bins,
        calibration_error=sum(abs(each.forecast - each.observed) * each.offers for each in bins) / len(offers),
        auc=auc,
        mp=mp,
    )


def _measure_department(applications: pd.DataFrame, offers: pd.DataFrame) -> DepartmentMeasures:
    score, enrolled = offers["score"].to_numpy(), offers["enrolled"].to_numpy()
    by_level = enrolled_by_level(applications["level"].to_numpy(), applications["enrolled"].to_numpy())
    share_above = (mean_rank(score) - 0.5) / len(score)

    def share_enrolled(among: np.ndarray) -> float | None:
        return float(enrolled[among].mean()) if among.any() else None

    has_both_outcomes = 0 < enrolled.mean() < 1
    measures = _measure_offers(
        offers, auc=auc(score, enrolled) if has_both_outcomes else None, mp=matching_performance(by_level)
    )
    fifths = Fifths(top=share_enrolled(share_above < 1 / 5), bottom=share_enrolled(share_above > 4 / 5))
    level = offers["level"].to_numpy()
    return DepartmentMeasures(
        **asdict(measures),
        by_level=tuple(by_level),
        fifths=fifths,
        offered_by_level=tuple(enrolled_by_level(level, np.ones(len(level)))),
        came_by_level=tuple(enrolled_by_level(level, enrolled)),
    )


def pooled_auc(departments: Iterable[Measures]) -> float | None:
    """The departments' AUCs, weighted by their offers."""
    measured = [(measures.auc, measures.offers) for measures in departments if measures.auc is not None]
    if not measured:
        return None
    return sum(value * offers for value, offers in measured) / sum(offers for _value, offers in measured)


def best_method(evaluations: Mapping[str, Evaluation]) -> str | None:
    """The method with the best AUC over all departments, the first in a tie.

    Where a method has no ranking it counts as chance, so that it cannot win by ranking only the easy departments.
    """
    as_chance = {
        department: replace(measures, auc=CHANCE_AUC if measures.auc is not None else None)
        for evaluation in evaluations.values()
        for department, measures in evaluation.departments.items()
    }

    def overall_auc(method: str) -> float:
        return pooled_auc((as_chance | evaluations[method].departments).values()) or 0

    return max(evaluations, key=overall_auc, default=None)
