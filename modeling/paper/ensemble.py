"""From one combination's systems to one score: the eight winners and their first principal component, PC1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling.logistic import Fit, fit
from modeling.paper.history import History
from modeling.paper.matching import enrolled_by_level, levels, matching_performance
from modeling.paper.metrics import METRICS
from modeling.paper.systems import System
from modeling.ranks import DECIMALS

LEAST_COUNT = 0.5  # stands in for a count of zero, so that the odds of enrolling are neither zero nor infinite


@dataclass(frozen=True)
class Ensemble:
    """The winners by metric, PC1's centre and weights in the same order, and how PC1 did in the criteria year."""

    winners: dict[str, System]
    centre: np.ndarray
    weights: np.ndarray
    criteria_score: np.ndarray
    by_level: list[int]

    @property
    def mp(self) -> float:
        return matching_performance(self.by_level)

    def score(self, applications: History) -> np.ndarray:
        probabilities = np.column_stack([system.predict(applications) for system in self.winners.values()])
        return (probabilities - self.centre) @ self.weights


def build_ensemble(systems: Sequence[System], criteria_applications: History) -> Ensemble | None:
    """None if no system passes the gates."""
    best = winners(systems)
    if not best:
        return None
    probabilities = np.column_stack([system.criteria_probability for system in best.values()])
    centre, weights = first_component(probabilities)
    score = (probabilities - centre) @ weights
    by_level = enrolled_by_level(levels(score, criteria_applications.decision), criteria_applications.enrolled)
    return Ensemble(best, centre, weights, score, by_level)


def winners(systems: Sequence[System]) -> dict[str, System]:
    """Each metric's best system among those that pass the gates. A metric with no such system is skipped."""
    best = {metric: _best_on(metric, systems) for metric in METRICS}
    return {metric: system for metric, system in best.items() if system is not None}


def _best_on(metric: str, systems: Sequence[System]) -> System | None:
    """Sorting is stable, so a tie goes to the first."""
    competing = [system for system in systems if metric in system.metrics]
    best_first = sorted(competing, key=lambda system: -round(system.metrics[metric], DECIMALS))
    return next((system for system in best_first if not system.dropped), None)


def first_component(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre and weights of PC1: centred, not scaled, and signed so that the weights sum to a positive number."""
    centre = probabilities.mean(axis=0)
    centred = probabilities - centre
    _rising_variances, components = np.linalg.eigh(centred.T @ centred)
    weights = components[:, -1]
    return centre, weights if weights.sum() > 0 else -weights


def probability_map(score: np.ndarray, enrolled: np.ndarray) -> Fit:
    """A logistic map from PC1 to enrolment among the offered, with a slope of zero or more.

    At zero its one column is not `kept`, and it gives everybody the share who enrolled.
    """
    came = enrolled.sum()
    declined = len(enrolled) - came
    spread = score.std()
    if came > 0 and declined > 0 and spread > 10**-DECIMALS:
        # On the standardised score, so that the ridge does not depend on PC1's scale.
        intercept, slope = fit(score[:, None] / spread, enrolled).weights
        if slope > 0:
            return Fit(weights=np.array([intercept, slope / spread]), kept=np.array([True]))
    odds = max(came, LEAST_COUNT) / max(declined, LEAST_COUNT)
    return Fit(weights=np.array([np.log(odds), 0.0]), kept=np.array([False]))
