"""The one logistic regression: a ridge on the slopes, a free intercept, and backward elimination if asked for.

A fit minimises the negative log-likelihood plus penalty / 2 times the squared slopes. `solver` does the arithmetic.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

lazy from modeling.logistic.solver import Problem, Stops, eliminate  # Numba is slow to import

PENALTY = 0.01  # as scikit-learn's alpha, or C=100
MAX_STEPS = 400  # a step moves the weights or renews the Hessian; real fits take fewer than 40
CACHE_LINE = 8  # how many floats a CPU reads from memory at a time


class NotConverged(ArithmeticError):
    """The solver stopped without reaching the minimum."""


class Fit(NamedTuple):
    """`weights` has the intercept, then a slope for every column: zero for those not `kept`."""

    weights: np.ndarray
    kept: np.ndarray

    def predict(self, x: np.ndarray) -> np.ndarray:
        return logistic(self.weights[0] + x @ self.weights[1:])


class Sample(NamedTuple):
    """Rows to fit on. Each stands for `trials` observations, of which `successes` had the outcome."""

    x: np.ndarray
    successes: np.ndarray
    trials: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray, y: np.ndarray, weight: np.ndarray | None = None) -> Sample:
        """From a row for each observation. Equal rows are merged, which changes nothing but the time taken."""
        distinct_x, row_in_distinct = distinct_rows(x)
        return cls.merged(distinct_x, row_in_distinct, y, weight)

    @classmethod
    def merged(
        cls, distinct_x: np.ndarray, row_in_distinct: np.ndarray, y: np.ndarray, weight: np.ndarray | None = None
    ) -> Sample:
        """The same, for one who already has the `distinct_rows`."""
        weight = np.ones(len(y)) if weight is None else weight
        return cls(distinct_x, np.bincount(row_in_distinct, y * weight), np.bincount(row_in_distinct, weight))


def logistic(log_odds: np.ndarray) -> np.ndarray:
    """Probabilities, by a formula that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def distinct_rows(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of `x`, and each row's position among them."""
    # Sorting one number for each row is far quicker than sorting rows. Irrational factors keep the numbers apart.
    factors = np.sqrt(np.arange(x.shape[1]) + np.pi)
    fingerprints, position = np.unique((x * factors).sum(axis=1), return_inverse=True)
    example = np.empty(len(fingerprints), dtype=int)
    example[position] = np.arange(len(x))
    if not np.array_equal(x[example[position]], x):  # two different rows share a fingerprint
        return x, np.arange(len(x))
    return x[example], position


def fit(x: np.ndarray, y: np.ndarray, penalty: float = PENALTY, weight: np.ndarray | None = None) -> Fit:
    """Fit outcomes `y` of 0 or 1, with a `weight` for each row if given. Raises NotConverged."""
    [full] = fit_path(Sample.of(x, y, weight), costs=(), penalty=penalty)
    if full is None:
        raise NotConverged(f"A logistic fit of {x.shape[0]} rows and {x.shape[1]} columns did not converge.")
    return full


def fit_path(sample: Sample, costs: Sequence[float], penalty: float = PENALTY) -> list[Fit | None]:
    """The full fit, then where backward elimination stops for each cost per column (2 for AIC, ln n for BIC).

    Every criterion drops the same column at each step, so one path serves them all. An entry is None if a fit on the
    way to it did not converge.
    """
    # Centred columns make a better conditioned Hessian. Only the intercept differs, and it is put right below.
    centre = sample.trials @ sample.x / sample.trials.sum()
    design = _blank_design(terms=1 + sample.x.shape[1], rows=len(sample.x))
    np.subtract(sample.x.T, centre[:, None], out=design[1:, : len(sample.x)])
    no_trials = np.zeros(design.shape[1] - len(sample.x))
    if not np.isfinite(np.vdot(design, design) + sample.successes.sum()):
        return [None] * (1 + len(costs))  # the compiled code must not meet NaN, infinity or squares that overflow

    problem = Problem(
        design=design,
        terms=np.arange(len(design)),
        successes=np.concatenate([sample.successes, no_trials]),
        trials=np.concatenate([sample.trials, no_trials]),
        penalty=float(penalty),
        max_steps=MAX_STEPS,
    )
    stops = Stops.blank(len(costs), len(design))
    eliminate(problem, np.array(costs, dtype=float), stops)
    stops.weights[:, 0] -= stops.weights[:, 1:] @ centre
    succeeded = stops.reached & np.isfinite(stops.weights).all(axis=1)
    return [Fit(stops.weights[i], stops.kept[i, 1:]) if succeeded[i] else None for i in range(len(succeeded))]


def load_solver() -> None:
    """Load or compile it now, which the first fit would otherwise have to."""
    fit(np.eye(2), np.arange(2.0))


def _blank_design(terms: int, rows: int) -> np.ndarray:
    """Ones for the intercept and zeros for the rest, with each term starting on a cache line, where it reads fastest.

    That takes a few spare rows at the end. With no trials, they do not affect a fit.
    """
    padded_rows = CACHE_LINE * math.ceil(rows / CACHE_LINE)
    memory = np.zeros(terms * padded_rows + CACHE_LINE)
    start = -(memory.ctypes.data // memory.itemsize) % CACHE_LINE
    design = memory[start : start + terms * padded_rows].reshape(terms, padded_rows)
    design[0] = 1
    return design
