"""The optimiser of the models that have thousands of weights, each with a standard normal prior."""

from typing import Protocol

import numpy as np
from scipy.optimize import OptimizeResult, minimize

ITERATIONS = 60
ITERATIONS_FROM_NEARBY = 10
TYPICAL_VARIANCE = 0.15  # p (1 - p) for the chance p that a typical offer is made, or taken
LINE_SEARCH_FAILED = 2  # a `status` of L-BFGS-B
NEGLIGIBLE_GAIN = 1e-3  # as a share of the objective


class FitError(ArithmeticError):
    """The optimiser broke down far from the minimum, so its weights mean nothing."""


class Loss(Protocol):
    """A negative log-posterior of some weights."""

    def value_and_gradient(self, weights: np.ndarray) -> tuple[float, np.ndarray]: ...

    def curvature(self) -> np.ndarray:
        """Roughly the second derivative by each weight."""


def fit_weights(objective: Loss, nearby: np.ndarray | None = None) -> np.ndarray:
    """Minimise the objective with L-BFGS, from zero, or from weights that are known to be `nearby`.

    Each weight is measured in units of its own curvature, which lets the optimiser get close in few steps. Stopping
    after a set number of them, short of convergence, is deliberate and usual: nearly all of the gain has been made by
    then, and the later steps are fitted on the results as they are. Raises FitError if the optimiser breaks down.
    """
    unit = objective.curvature() ** -0.5

    def in_units(scaled_weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = objective.value_and_gradient(scaled_weights * unit)
        return value, gradient * unit

    start = np.zeros(len(unit)) if nearby is None else nearby / unit
    iterations = ITERATIONS if nearby is None else ITERATIONS_FROM_NEARBY
    result = minimize(in_units, start, jac=True, method="L-BFGS-B", options={"maxiter": iterations})
    if _broke_down(result):
        raise FitError(f"The choice model could not be fitted, after {result.nit} steps: {result.message}")
    return result.x * unit


def _broke_down(result: OptimizeResult) -> bool:
    """A line search that finds no way down is a failure, except at the minimum, where rounding hides the slope."""
    gain_left = result.jac @ result.jac / 2  # that of a Newton step, as the curvature is about 1
    if not np.isfinite(result.fun + gain_left):
        return True
    return result.status == LINE_SEARCH_FAILED and gain_left > NEGLIGIBLE_GAIN * max(result.fun, 1)
