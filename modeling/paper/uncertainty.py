"""Standard errors for a winner's coefficients, worked out on demand. A run never imports this module."""

import numpy as np
from msgspec import Struct
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from modeling.logistic import PENALTY, NotConverged, fit
from modeling.market import Market
from modeling.paper.candidates import Candidate, candidates_with
from modeling.paper.features import list_features
from modeling.paper.history import History, known_locations
from modeling.paper.report import Winner
from modeling.paper.workings import COEFFICIENT_DECIMALS

TOLERANCE = 10**-COEFFICIENT_DECIMALS  # half for the rounding of what was stored, half for the solver


class CoefficientEstimate(Struct, frozen=True):
    term: str
    value: float
    standard_error: float


def standard_errors(market: Market, department: int, year: int, winner: Winner) -> list[CoefficientEstimate] | None:
    """Each of `winner.coefficients` with its standard error; None if the data no longer gives those coefficients.

    `year` is the scored one. The market need only hold the whole lists of those who applied to the department or its
    ancestors, in that year and in the winner's.

    The errors come from the inverse of a Hessian: that of statsmodels' binomial GLM at our fit, plus our ridge on the
    slopes. The ridge keeps them finite for collinear or separating columns, where they are large and say only that
    the data does not settle the term. They do not allow for the selection of the system or of its columns.
    """
    candidate = _rebuild(market, department, year, winner)
    if candidate is None or not candidate.is_fittable:
        return None
    _intercept, *slopes = winner.coefficients
    column_names = candidate.column_names
    if any(slope.term not in column_names for slope in slopes):
        return None
    x = candidate.x[:, [column_names.index(slope.term) for slope in slopes]]
    try:
        weights = fit(x, candidate.y).weights
    except NotConverged:
        return None
    if not _are_as_stored(weights, winner):
        return None
    errors = _ridge_standard_errors(x, candidate.y, weights).tolist()
    return [
        CoefficientEstimate(coefficient.term, coefficient.value, error)
        for coefficient, error in zip(winner.coefficients, errors, strict=True)
    ]


def _rebuild(market: Market, department: int, year: int, winner: Winner) -> Candidate | None:
    """The winner's candidate, from today's data. None if the department has no applicants in `year`."""
    own = market.own()
    own = own[own["year"].isin([*winner.years, year])]
    applications = next((rows for each, rows in market.histories(year, own) if each == department), None)
    if applications is None:
        return None
    history = History.of(applications, list_features(market), known_locations(applications), list(winner.years))
    return next(
        candidate
        for candidate in candidates_with(history, winner.combination, winner.years, winner.location)
        if candidate.design.processing == winner.processing and candidate.design.target == winner.target
    )


def _are_as_stored(weights: np.ndarray, winner: Winner) -> bool:
    stored = np.array([coefficient.value for coefficient in winner.coefficients])
    if winner.processing == "pca":
        # Where a component's largest loadings tie, rounding error decides its sign, which changes no standard error.
        stored[1:] = np.copysign(stored[1:], weights[1:])
    return bool(np.abs(weights - stored).max() <= TOLERANCE)


def _ridge_standard_errors(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    design = np.column_stack([np.ones(len(x)), x])
    # For the logit link the expected Hessian equals the observed one, and is safer near probabilities of 0 and 1.
    with np.errstate(over="ignore"):  # a row far past separation overflows to a probability of 0, which is right
        information = -GLM(y, design, family=Binomial()).hessian(weights, observed=False)
    ridge = np.diag([0.0] + [PENALTY] * x.shape[1])
    return np.sqrt(np.diag(np.linalg.inv(information + ridge)))
