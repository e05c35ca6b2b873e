"""From applicants' chances to seats filled.

A department's applicants share a good or a bad year: one normal shock, with standard deviation `swing`, moves all
their log-odds. Given the shock they decide independently, and the number who would enrol is worked out exactly.
"""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from scipy.special import expit, logit

# The shock is integrated over this grid, in standard deviations.
SHOCKS = np.linspace(-3.3, 3.3, 19)
SHOCK_WEIGHTS = np.exp(-(SHOCKS**2) / 2) / np.exp(-(SHOCKS**2) / 2).sum()
# A normal shock of variance v flattens a logistic curve by about sqrt(1 + FLATTENING v).
FLATTENING = 0.346
INTERVAL = 0.05, 0.95
USUAL_SWING = 0.25  # without a back-test
UNTESTED_SWING = 0.5  # for a model that has learnt nothing from our own past
LIKELY_SWINGS = np.geomspace(0.05, 1.5, 70)
LEAST_VARIANCE = 0.1  # so that a department whose every chance is 0 or 1 can still be missed


class Outlook(Struct, frozen=True):
    """What a list of offers does to a quota: the `seats` expected to fill, their 90% interval, and the chance of all."""

    seats: float
    low: int
    high: int
    chance_full: float


@dataclass(frozen=True)
class Forecast:
    """Entry k of each array is for the first k offers, from none to all."""

    quota: int
    expected: np.ndarray  # how many would enrol, not capped at the quota
    low: np.ndarray  # their 90% interval
    high: np.ndarray
    chance_full: np.ndarray
    filled: np.ndarray  # the expected number, capped at the quota

    @property
    def chance_reached(self) -> np.ndarray:
        """For each applicant, the chance that a seat is left when the list gets to them."""
        return 1 - self.chance_full[:-1]

    def outlook(self, offers: int) -> Outlook:
        """The summary of the first so many offers."""
        return Outlook(
            seats=float(self.filled[offers]),
            low=int(min(self.low[offers], self.quota)),
            high=int(min(self.high[offers], self.quota)),
            chance_full=float(self.chance_full[offers]),
        )

    def fewest_offers(self, certainty: float) -> int | None:
        """The shortest list that fills the quota with this certainty; None if the whole list does not."""
        enough = np.flatnonzero(self.chance_full >= certainty)
        return int(enough[0]) if len(enough) else None


def forecast(chances: np.ndarray, quota: int, swing: float, is_capped: bool = False) -> Forecast:
    """`chances` are in the order in which seats are offered. An interval that `is_capped` at the quota is far less work."""
    # Stretching the log-odds keeps each applicant's average chance where it was.
    log_odds = logit(chances.clip(0, 1)) * np.sqrt(1 + FLATTENING * swing**2)
    at_most = _cumulative_counts(expit(log_odds[:, None] + swing * SHOCKS), most=quota if is_capped else len(chances))
    more_than = (at_most[:, -1:] - at_most[:, :quota]).astype(float)  # 0, 1, ... quota - 1 enrolling
    can_fill = 0 < quota < at_most.shape[1]
    chance_full = more_than[:, -1] if can_fill else np.full(len(at_most), float(quota == 0))
    low, high = ((at_most < share).sum(axis=1) for share in INTERVAL)
    return Forecast(
        quota=quota,
        expected=np.append(0, chances.cumsum()),
        low=low,
        high=high,
        chance_full=np.maximum.accumulate(chance_full.clip(0, 1)),  # rounding must not make a longer list worse
        filled=more_than.sum(axis=1).clip(0, quota),
    )


def _cumulative_counts(chances: np.ndarray, most: int) -> np.ndarray:
    """Entry [k, n] is the chance that at most n of the first k offers are taken. `chances` has a column for each shock.

    Each offer in turn moves a share of every count's probability up by one. To save work, only the counts within five
    standard deviations of the worst and the best year's mean are followed, and `most` stands for all counts from it on.
    """
    means = chances.cumsum(axis=0)
    margin = 5 * np.sqrt((chances * (1 - chances)).sum(axis=0).max()) + 3
    lowest = (means[:, 0] - margin).clip(0, most).astype(int).tolist()
    highest = np.minimum(means[:, -1] + margin, np.arange(len(chances)) + 1).clip(max=most).astype(int).tolist()

    by_shock = np.zeros((max(highest, default=0) + 1, len(SHOCKS)))  # the chance of each count so far
    by_shock[0] = 1
    exactly = np.zeros((len(chances) + 1, len(by_shock)), np.float32)
    exactly[0, 0] = 1
    for offers, (chance, low, high) in enumerate(zip(chances, lowest, highest, strict=True), 1):
        moving_up = by_shock[low:high] * chance
        by_shock[low:high] -= moving_up
        by_shock[low + 1 : high + 1] += moving_up
        exactly[offers, low : high + 1] = by_shock[low : high + 1] @ SHOCK_WEIGHTS
    return np.cumsum(exactly, axis=1, out=exactly)


def estimate_swing(expected: np.ndarray, variance: np.ndarray, enrolled: np.ndarray) -> float:
    """The swing, from how far each department's number `enrolled` was from `expected` in a back-test.

    A shock of s to the log-odds moves the expected number by about s x `variance`. A back-test is one year, and calm
    and rough years differ a lot, so the answer is the geometric mean of the likeliest swing and the usual one.
    """
    total_variance = variance + LEAST_VARIANCE + (LIKELY_SWINGS[:, None] * variance) ** 2
    deviance = (np.log(total_variance) + (enrolled - expected) ** 2 / total_variance).sum(axis=1)
    return float(np.sqrt(LIKELY_SWINGS[deviance.argmin()] * USUAL_SWING))
