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
SCREEN = 0.6  # a column is refitted when this share of its estimated cost would make it the cheapest
SLACK = 0.02


class Problem(NamedTuple):
    """Equal rows merged. `design` has a row for the intercept, then one for each centred column."""

    design: np.ndarray
    successes: np.ndarray
    trials: np.ndarray
    penalty: float


class Fit(NamedTuple):
    """`weights` has the intercept, then a slope for every column: zero for those not `kept`."""

    weights: np.ndarray
    kept: np.ndarray

    def predict(self, x: np.ndarray) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh(0.5 * (x @ self.weights[1:] + self.weights[0]))


def fit(x: np.ndarray, y: np.ndarray, penalty: float = PENALTY) -> Fit:
    return fit_path(x, y, (), penalty)[0]


def fit_path(x: np.ndarray, y: np.ndarray, costs: tuple[float, ...], penalty: float = PENALTY) -> list[Fit]:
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
    problem = Problem(design, np.bincount(group, y), np.bincount(group).astype(float), float(penalty))
    weights, kept = _eliminate(problem, np.array(costs, dtype=float))
    weights[:, 0] -= weights[:, 1:] @ centre
    return [Fit(w, k[1:]) for w, k in zip(weights, kept, strict=True)]


@njit(cache=True, fastmath=True)
def _evaluate(problem: Problem, beta: np.ndarray, residual: np.ndarray, variance: np.ndarray) -> tuple[float, float]:
    """The deviance, plain and penalised. Fills in each row's residual and variance."""
    eta = beta @ problem.design
    loss = 0.0
    for i in range(len(eta)):
        tail = np.exp(-abs(eta[i]))
        major = 1.0 / (1.0 + tail)
        trials = problem.trials[i]
        loss += trials * (max(eta[i], 0.0) - np.log(major)) - problem.successes[i] * eta[i]
        residual[i] = problem.successes[i] - trials * (major if eta[i] > 0 else tail * major)
        variance[i] = trials * tail * major * major
    return 2 * loss, 2 * loss + problem.penalty * _slope_size(beta)


@njit(cache=True, fastmath=True)
def _slope_size(beta: np.ndarray) -> float:
    total = 0.0
    for j in range(1, len(beta)):
        total += beta[j] * beta[j]
    return total


@njit(cache=True, fastmath=True)
def _inverse_root(problem: Problem, variance: np.ndarray, scratch: np.ndarray) -> np.ndarray:
    """The lower triangle R for which R'R is the inverse Hessian."""
    k, n = problem.design.shape
    for j in range(k):
        for i in range(n):
            scratch[j, i] = problem.design[j, i] * variance[i]
    hessian = scratch @ problem.design.T
    root = np.zeros((k, k))
    for j in range(k):
        hessian[j, j] += problem.penalty if j else 0.0
        for m in range(j + 1):
            rest = hessian[j, m]
            for i in range(m):
                rest -= hessian[j, i] * hessian[m, i]
            hessian[j, m] = rest / hessian[m, m] if m < j else np.sqrt(max(rest, 1e-12))
        root[j, j] = 1.0
        for m in range(j):
            for i in range(m + 1):
                root[j, i] -= hessian[j, m] * root[m, i]
        for i in range(j + 1):
            root[j, i] /= hessian[j, j]
    return root


@njit(cache=True, fastmath=True)
def _newton(problem: Problem, beta: np.ndarray, to_beat: float) -> tuple[np.ndarray, float, np.ndarray]:
    """The minimum, its deviance and `_inverse_root` near it. Gives up once it clearly cannot get below `to_beat`."""
    n = problem.design.shape[1]
    residual, variance, scratch = np.empty(n), np.empty(n), np.empty_like(problem.design)
    deviance, objective = _evaluate(problem, beta, residual, variance)
    root = _inverse_root(problem, variance, scratch)
    last = np.inf
    for iteration in range(200):
        gradient = problem.design @ residual
        for j in range(1, len(beta)):
            gradient[j] -= problem.penalty * beta[j]
        # Close to the minimum the Hessian hardly moves, and the last one does as well as a new one.
        if iteration and last > 1e-4:
            root = _inverse_root(problem, variance, scratch)
        half = root @ gradient
        step, last = half @ root, half @ half
        ridge = problem.penalty * _slope_size(beta)
        if last < 0.1 and deviance - 4 * last - 4 * np.sqrt(last * ridge) > to_beat:
            break
        if last < CONVERGED:
            moved = beta + step
            return moved, objective - problem.penalty * _slope_size(moved), root
        before, start = objective, beta
        for halving in range(60):
            beta = start + step * 0.5**halving
            deviance, objective = _evaluate(problem, beta, residual, variance)
            if objective <= before + 1e-9:
                break
    return beta, deviance, root


@njit(cache=True, fastmath=True)
def _without(rows: np.ndarray, j: int) -> np.ndarray:
    return np.concatenate((rows[:j], rows[j + 1 :]))


@njit(cache=True, fastmath=True)
def _cheapest_drop(
    problem: Problem, beta: np.ndarray, deviance: float, root: np.ndarray, ceiling: float
) -> tuple[int, Problem, np.ndarray, float, np.ndarray]:
    """The column whose removal leaves the lowest deviance, with that fit; 0 if none costs less than `ceiling`.

    The quadratic (Wald) approximation gives each column a starting point and an estimate of its cost. Only
    columns whose estimate could win are refitted. Of tied columns, the later goes.
    """
    covariance = root.T @ root
    starts, estimates = np.empty_like(covariance), np.zeros(len(beta))
    for j in range(1, len(beta)):
        for i in range(len(beta)):
            starts[j, i] = beta[i] - covariance[j, i] * beta[j] / covariance[j, j]
        wald, ridge = beta[j] ** 2 / covariance[j, j], problem.penalty * (_slope_size(starts[j]) - _slope_size(beta))
        estimates[j] = wald - ridge - (1 - SCREEN) * max(abs(wald - ridge), abs(ridge))
    best = (0, problem, beta, deviance + ceiling, root)
    waiting = np.ones(len(beta), np.bool_)
    while True:
        column = 0
        for j in range(1, len(beta)):
            if waiting[j] and (column == 0 or estimates[j] < estimates[column]):
                column = j
        if column == 0 or deviance + estimates[column] > best[3] + SLACK * min(1.0, abs(best[3] - deviance)) + TIE:
            return best
        waiting[column] = False
        smaller = Problem(_without(problem.design, column), problem.successes, problem.trials, problem.penalty)
        refit, result, new_root = _newton(smaller, _without(starts[column], column), best[3] + TIE)
        if result < best[3] - TIE or (result < best[3] + TIE and column > best[0] > 0):
            best = (column, smaller, refit, result, new_root)


@njit(cache=True, fastmath=True)
def _eliminate(problem: Problem, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A row of weights, and of kept columns, for the full model and for each cost."""
    k = len(problem.design)
    weights, kept = np.zeros((len(costs) + 1, k)), np.zeros((len(costs) + 1, k), np.bool_)
    going = np.ones(len(costs) + 1, np.bool_)
    columns = np.arange(k)
    beta, deviance, root = _newton(problem, np.zeros(k), 1e300)
    while True:
        ceiling = 0.0
        for c in range(len(going)):
            if going[c]:
                weights[c], kept[c] = 0.0, False
                for j in range(len(columns)):
                    weights[c, columns[j]], kept[c, columns[j]] = beta[j], True
                ceiling = max(ceiling, costs[c - 1] if c else 0.0)
        going[0] = False
        if ceiling == 0.0:
            return weights, kept
        column, problem, beta, result, root = _cheapest_drop(problem, beta, deviance, root, ceiling)
        for c in range(len(costs)):
            going[c + 1] &= column > 0 and result - deviance < costs[c]
        columns, deviance = _without(columns, column), result
