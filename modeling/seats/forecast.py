"""From applicants' chances to seats filled.

A department's applicants share a good or a bad year: one normal shock, with standard deviation `swing`, moves all
their log-odds. Given the shock they decide independently, and the number who would enrol is worked out exactly.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

SHOCKS = np.linspace(-3.3, 3.3, 19)
SHOCK_WEIGHTS = np.exp(-(SHOCKS**2) / 2) / np.exp(-(SHOCKS**2) / 2).sum()
USUAL_SWING = 0.25  # without a back-test


class Forecast(NamedTuple):
    """Entry k of each array is for the first k offers, from none to all."""

    expected: np.ndarray  # how many would enrol, not capped at the quota
    low: np.ndarray  # their 90% interval
    high: np.ndarray
    chance_full: np.ndarray
    filled: np.ndarray  # the expected number, capped at the quota

    @property
    def reached(self) -> np.ndarray:
        """For each applicant, the chance that a seat is left when the list gets to them."""
        return 1 - self.chance_full[:-1]

    def shortest(self, certainty: float) -> int | None:
        """The fewest offers that fill the quota with this certainty."""
        enough = np.flatnonzero(self.chance_full >= certainty)
        return int(enough[0]) if len(enough) else None


def forecast(chances: np.ndarray, quota: int, swing: float) -> Forecast:
    # Stretching the log-odds keeps each applicant's average chance where it was.
    shocked = expit(logit(chances.clip(0, 1))[:, None] * np.sqrt(1 + 0.346 * swing**2) + swing * SHOCKS)
    means, margin = shocked.cumsum(axis=0), 5 * np.sqrt((shocked * (1 - shocked)).sum(axis=0).max()) + 3
    firsts = (means[:, 0] - margin).clip(0).astype(int).tolist()  # only these counts have any probability
    lasts = np.minimum(means[:, -1] + margin, np.arange(len(chances)) + 1).astype(int).tolist()
    counts = np.zeros((max(lasts, default=0) + 1, len(SHOCKS)))
    counts[0] = 1
    at_most = np.zeros((len(chances) + 1, len(counts)), np.float32)
    at_most[0, 0] = 1
    for k, (chance, first, last) in enumerate(zip(shocked, firsts, lasts, strict=True), 1):
        moving = counts[first:last] * chance
        counts[first:last] -= moving
        counts[first + 1 : last + 1] += moving
        at_most[k, first : last + 1] = counts[first : last + 1] @ SHOCK_WEIGHTS
    np.cumsum(at_most, axis=1, out=at_most)
    above = (at_most[:, -1:] - at_most[:, :quota]).astype(float)  # the chance of more than 0, 1, ... enrolling
    full = above[:, -1] if 0 < quota < len(counts) else np.full(len(at_most), float(quota == 0))
    low, high = ((at_most < level).sum(axis=1) for level in (0.05, 0.95))
    return Forecast(
        np.append(0, chances.cumsum()),
        low,
        high,
        np.maximum.accumulate(full.clip(0, 1)),
        above.sum(axis=1).clip(0, quota),
    )


def estimate_swing(departments: list[dict[str, Any]]) -> float:
    """From each department's `expected`, `variance` and `enrolled` in a back-test.

    A back-test is one year, and calm and rough years differ a lot, so the likeliest swing counts half and the usual one half.
    """
    expected, variance, enrolled = (
        np.array([found[name] for found in departments], float) for name in ("expected", "variance", "enrolled")
    )
    swings = np.geomspace(0.05, 1.5, 70)
    spread = variance + 0.1 + (swings[:, None] * variance) ** 2
    likeliest = swings[(np.log(spread) + (enrolled - expected) ** 2 / spread).sum(axis=1).argmin()]
    return float(np.sqrt(likeliest * USUAL_SWING))


def standing(rank: np.ndarray, applicants: np.ndarray | int) -> np.ndarray:
    """A place in the order of merit on an open scale: 0 in the middle of the applicants, positive above it."""
    return -logit(((rank - 0.5) / applicants).clip(0.01, 0.99))


def chances_in_order(curves: np.ndarray, applicants: int) -> np.ndarray:
    """Each applicant's chance at their place in a draft order, from the choice model's curves."""
    s = standing(np.arange(len(curves)) + 1.0, applicants)
    return expit(curves[:, 0] + curves[:, 1] * s + curves[:, 2] * s**2)


def list_order(places: list[np.ndarray], chances: np.ndarray) -> np.ndarray:
    """Indices by the keys in `places`. Tied applicants are spread out, so that any first few of them are typical."""
    by_chance = np.lexsort((chances, *places[::-1]))
    scattered = np.empty(len(chances))
    scattered[by_chance] = (np.arange(len(chances)) * (np.sqrt(5) - 1) / 2 + 0.5) % 1
    return np.lexsort((scattered, *places[::-1]))
