"""From the systems that passed the gates to one score: the eight winners and their first principal component."""

import numpy as np

from modeling.logistic import Fit, fit
from modeling.paper.metrics import MATRICES, MEASURES
from modeling.paper.systems import System
from modeling.ranks import DECIMALS


def winners(systems: list[System]) -> dict[str, System]:
    """Each metric's best system; `max` keeps the first of a tie. A metric with no system is skipped."""
    best = {}
    for name in MATRICES:
        if competing := [system for system in systems if not system.dropped and name in system.matrices]:
            for measure in MEASURES:
                values = [round(getattr(system.matrices[name], measure), DECIMALS) for system in competing]
                best[f"{name}-{measure}"] = competing[values.index(max(values))]
    return best


def first_component(probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre and weights of PC1: centred, not scaled, and signed so that the weights sum to a positive number."""
    centre = probabilities.mean(axis=0)
    centred = probabilities - centre
    weights = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    return centre, weights if weights.sum() > 0 else -weights


def probability_map(score: np.ndarray, enrolled: np.ndarray) -> Fit:
    """A logistic map from PC1 to enrolment among the offered, with a slope of zero or more."""
    taken, spread = enrolled.sum(), score.std()
    if 0 < taken < len(enrolled) and spread > 10**-DECIMALS:
        intercept, slope = fit(score[:, None] / spread, enrolled).weights
        if slope > 0:
            return Fit(np.array([intercept, slope / spread]), np.ones(1, bool))
    odds = max(taken, 0.5) / max(len(enrolled) - taken, 0.5)
    return Fit(np.array([np.log(odds), 0.0]), np.zeros(1, bool))
