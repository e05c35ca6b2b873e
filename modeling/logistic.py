"""The one logistic solver: damped Newton steps on the log-likelihood with a ridge on the slopes.

The search makes about a million small fits, in which NumPy's cost per call would outweigh the arithmetic, so
Numba compiles the loops. The backward elimination lives here too, since Numba's cache only notices changes to
the file that a function is in.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

PENALTY = 0.01
CONVERGED = 1e-13  # Newton decrement: twice the objective still to gain
TIE = 1e-7  # deviances this close are equal
STALE = 0.2  # the drift in log-odds after which a Hessian is worked out again
DOUBT = 0.05  # the share by which a quadratic estimate may be off when it moves nobody's log-odds
GIVE = 0.2  # the share of the penalty that a smaller model might trade for a lower deviance
FAR = 2.0  # a move in log-odds at which it may be off by half
compiled = njit(cache=True, fastmath=True, error_model="numpy")


class NotConverged(ArithmeticError):
    """The solver stopped without reaching the minimum."""


class Problem(NamedTuple):
    """Equal rows merged. `design` has a row for the intercept, then one for each centred column."""

    design: np.ndarray
    successes: np.ndarray
    trials: np.ndarray
    penalty: float


class Solution(NamedTuple):
    beta: np.ndarray
    deviance: float
    covariance: np.ndarray
    drift: float  # how far any row's log-odds may be from where `covariance` was worked out


class Fit(NamedTuple):
    """`weights` has the intercept, then a slope for every column: zero for those not `kept`."""

    weights: np.ndarray
    kept: np.ndarray

    def predict(self, x: np.ndarray) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh(0.5 * (x @ self.weights[1:] + self.weights[0]))


def fit(x: np.ndarray, y: np.ndarray, penalty: float = PENALTY, weight: np.ndarray | None = None) -> Fit:
    return fit_path(x, y, (), penalty, weight)[0]


def fit_path(
    x: np.ndarray, y: np.ndarray, costs: tuple[float, ...], penalty: float = PENALTY, weight: np.ndarray | None = None
) -> list[Fit]:
    """The full fit, then where backward elimination stops for each cost per column (2 for AIC, ln n for BIC).

    Every criterion drops the same column at each step, so one path serves them all.
    """
    centre = x.mean(axis=0)
    fingerprint = (x * np.sqrt(np.arange(x.shape[1]) + np.pi)).sum(axis=1)
    _, first, group = np.unique(fingerprint, return_index=True, return_inverse=True)
    if not np.array_equal(x[first][group], x):
        first = group = np.arange(len(x))
    design = np.ones((x.shape[1] + 1, len(first)))
    design[1:] = (x[first] - centre).T
    weight = np.ones(len(y)) if weight is None else weight
    problem = Problem(design, np.bincount(group, y * weight), np.bincount(group, weight), float(penalty))
    weights, kept = _eliminate(problem, np.array(costs, dtype=float))
    weights[:, 0] -= weights[:, 1:] @ centre
    return [Fit(w, k[1:]) for w, k in zip(weights, kept, strict=True)]


@compiled
def _evaluate(
    problem: Problem, beta: np.ndarray, eta: np.ndarray, residual: np.ndarray, variance: np.ndarray
) -> tuple[float, float]:
    """The deviance, plain and penalised. Fills in each row's residual and variance."""
    loss, product = 0.0, 1.0
    for i in range(len(eta)):
        tail = np.exp(-abs(eta[i]))
        major = 1.0 / (1.0 + tail)
        trials = problem.trials[i]
        loss += trials * max(eta[i], 0.0) - problem.successes[i] * eta[i]
        if trials == 1.0:  # one logarithm for many rows
            product *= major
            if product < 1e-200:
                loss, product = loss - np.log(product), 1.0
        else:
            loss -= trials * np.log(major)
        residual[i] = problem.successes[i] - trials * (major if eta[i] > 0 else tail * major)
        variance[i] = trials * tail * major * major
    loss -= np.log(product)
    return 2 * loss, 2 * loss + problem.penalty * _slope_size(beta)


@compiled
def _slope_size(beta: np.ndarray) -> float:
    total = 0.0
    for j in range(1, len(beta)):
        total += beta[j] * beta[j]
    return total


@compiled
def _covariance(problem: Problem, variance: np.ndarray) -> np.ndarray:
    """The inverse Hessian, through the inverse of its Cholesky factor."""
    k, n = problem.design.shape
    weighted = np.empty((k, n))
    for j in range(k):
        for i in range(n):
            weighted[j, i] = problem.design[j, i] * variance[i]
    factor = weighted @ problem.design.T
    inverse = np.zeros((k, k))
    for j in range(k):
        factor[j, j] += problem.penalty if j else 0.0
        for m in range(j + 1):
            rest = factor[j, m]
            for i in range(m):
                rest -= factor[j, i] * factor[m, i]
            factor[j, m] = rest / factor[m, m] if m < j else np.sqrt(max(rest, 1e-12))
        inverse[j, j] = 1.0
        for m in range(j):
            for i in range(m + 1):
                inverse[j, i] -= factor[j, m] * inverse[m, i]
        for i in range(j + 1):
            inverse[j, i] /= factor[j, j]
    return inverse.T @ inverse


@compiled
def _newton(problem: Problem, beta: np.ndarray, covariance: np.ndarray, drift: float, to_beat: float) -> Solution:
    """Minimise from `beta`, or give up with a floor on the deviance once that is above `to_beat`.

    `covariance` is reused for as long as no row's log-odds have drifted far from where it was worked out.
    """
    residual, variance = np.empty(len(problem.trials)), np.empty(len(problem.trials))
    eta = beta @ problem.design
    deviance, objective = _evaluate(problem, beta, eta, residual, variance)
    for _ in range(200):
        gradient = problem.design @ residual
        for j in range(1, len(beta)):
            gradient[j] -= problem.penalty * beta[j]
        if drift > STALE:
            covariance, drift = _covariance(problem, variance), 0.0
        step = covariance @ gradient
        gain = abs(step @ gradient)
        floor = deviance - 3 * gain - 3 * np.sqrt(gain * (objective - deviance))
        if gain < 0.5 and floor > to_beat:
            return Solution(beta, floor, covariance, drift)
        if gain < CONVERGED:
            beta = beta + step
            return Solution(beta, objective - problem.penalty * _slope_size(beta), covariance, drift)
        before, move = objective, step @ problem.design
        for _ in range(60):
            deviance, objective = _evaluate(problem, beta + step, eta + move, residual, variance)
            if objective <= before + 1e-9:
                break
            step, move = step / 2, move / 2
        beta, eta, drift = beta + step, eta + move, drift + _largest(move)
    return Solution(beta, deviance, covariance, drift)


@compiled
def _largest(values: np.ndarray) -> float:
    largest = 0.0
    for i in range(len(values)):
        largest = max(largest, abs(values[i]))
    return largest


@compiled
def _without(rows: np.ndarray, j: int) -> np.ndarray:
    return np.concatenate((rows[:j], rows[j + 1 :]))


@compiled
def _covariance_without(covariance: np.ndarray, j: int) -> np.ndarray:
    smaller = np.empty((len(covariance) - 1, len(covariance) - 1))
    for a in range(len(smaller)):
        row = covariance[a + (a >= j)]
        for b in range(len(smaller)):
            smaller[a, b] = row[b + (b >= j)] - row[j] / covariance[j, j] * covariance[j, b + (b >= j)]
    return smaller


@compiled
def _cheapest_drop(
    problem: Problem, now: Solution, ceiling: float, floors: np.ndarray
) -> tuple[int, Problem, Solution]:
    """The column whose removal leaves the lowest deviance, with that fit; 0 if none costs less than `ceiling`.

    The quadratic (Wald) approximation gives each column a starting point and an estimate of its cost, which is
    trusted less the further it moves some row. A refit also leaves its column a floor for later steps, since a model
    with fewer columns cannot fit better. Only columns that could win are refitted. Of tied columns, the later goes.
    """
    beta, covariance, k = now.beta, now.covariance, len(now.beta)
    shifts, estimates, drifts = np.empty((k, k)), np.zeros(k), np.zeros(k)
    for j in range(k):
        for i in range(k):
            shifts[j, i] = covariance[j, i] * beta[j] / covariance[j, j]
    starts, moves = beta - shifts, shifts @ problem.design
    for j in range(1, k):
        drifts[j] = now.drift + _largest(moves[j])
        wald, ridge = beta[j] ** 2 / covariance[j, j], problem.penalty * (_slope_size(starts[j]) - _slope_size(beta))
        doubt = DOUBT + (1 - DOUBT) * drifts[j] / (drifts[j] + FAR)
        estimates[j] = max(floors[j], now.deviance + wald - ridge - doubt * max(wald, wald - ridge, ridge))
    best, to_beat = (0, problem, now), now.deviance + ceiling
    waiting = np.ones(k, np.bool_)
    while True:
        column = 0
        for j in range(1, k):
            if waiting[j] and (column == 0 or estimates[j] < estimates[column]):
                column = j
        if column == 0 or estimates[column] > to_beat + TIE:
            return best
        waiting[column] = False
        smaller = Problem(_without(problem.design, column), problem.successes, problem.trials, problem.penalty)
        start, guess = _without(starts[column], column), _covariance_without(covariance, column)
        refit = _newton(smaller, start, guess, drifts[column], to_beat + TIE)
        floors[column] = refit.deviance - GIVE * problem.penalty * _slope_size(refit.beta)
        if refit.deviance < to_beat - TIE or (refit.deviance < to_beat + TIE and column > best[0] > 0):
            best, to_beat = (column, smaller, refit), refit.deviance


@compiled
def _eliminate(problem: Problem, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A row of weights, and of kept columns, for the full model and for each cost."""
    k = len(problem.design)
    weights, kept = np.zeros((len(costs) + 1, k)), np.zeros((len(costs) + 1, k), np.bool_)
    going = np.ones(len(costs) + 1, np.bool_)
    columns, floors = np.arange(k), np.zeros(k)
    now = _newton(problem, np.zeros(k), np.empty((k, k)), 1e300, 1e300)
    while True:
        ceiling = 0.0
        for c in range(len(going)):
            if going[c]:
                for j in range(k):
                    weights[c, j], kept[c, j] = 0.0, False
                for j in range(len(columns)):
                    weights[c, columns[j]], kept[c, columns[j]] = now.beta[j], True
                ceiling = max(ceiling, costs[c - 1] if c else 0.0)
        going[0] = False
        if ceiling == 0.0:
            return weights, kept
        column, problem, after = _cheapest_drop(problem, now, ceiling, floors)
        for c in range(len(costs)):
            going[c + 1] &= column > 0 and after.deviance - now.deviance < costs[c]
        columns, floors, now = _without(columns, column), _without(floors, column), after
