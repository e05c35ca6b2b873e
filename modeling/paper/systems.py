"""A candidate once it is fitted: its gates on the modelling data, and its matrices in the criteria year."""

from dataclasses import dataclass, field

import numpy as np

from modeling.logistic import Fit, fit_path
from modeling.paper.candidates import Candidate, candidates
from modeling.paper.history import TARGETS, History
from modeling.paper.metrics import gates, matrices
from modeling.paper.report import Design, Dropped, Matrix
from modeling.settings import Settings

AIC_COST = 2.0
ROUNDING = 1e-12  # an AUC that equals the gate does not pass it by an error in the last digit


@dataclass(frozen=True)
class System:
    """A candidate under one variant. `dropped` is empty once it has passed both gates."""

    design: Design
    dropped: Dropped
    auc: float | None = None
    hosmer_lemeshow: float | None = None
    matrices: dict[str, Matrix] = field(default_factory=dict)
    coefficients: dict[str, float] = field(default_factory=dict)
    fitted: np.ndarray = field(default_factory=lambda: np.empty(0))
    outcome: np.ndarray = field(default_factory=lambda: np.empty(0))
    later: np.ndarray = field(default_factory=lambda: np.empty(0))


def fit_variants(candidate: Candidate, variants: tuple[str, ...]) -> dict[str, Fit]:
    costs = {"paper-aic": AIC_COST, "paper-bic": float(np.log(len(candidate.y)))}
    stepwise = [variant for variant in variants if variant in costs]
    fits = fit_path(candidate.x, candidate.y, tuple(costs[variant] for variant in stepwise))
    return dict(zip(["paper", *stepwise], fits, strict=True))


def fit_systems(history: History, year: int, quota: float, settings: Settings) -> dict[str, list[System]]:
    later = history.year >= year - settings.criteria_lag
    criteria = history.year[later] != year
    observed = {target: history.outcome(target)[later][criteria] for target in TARGETS}
    systems: dict[str, list[System]] = {variant: [] for variant in settings.variants}
    for candidate in candidates(history, year, settings):
        fits = fit_variants(candidate, settings.variants) if candidate.fittable else {}
        for variant, found in systems.items():
            if not fits:
                found.append(System(candidate.design, "too_few"))
                continue
            fit = fits[variant]
            fitted = fit.predict(candidate.x)
            auc, p_value = gates(fitted, candidate.y)
            dropped: Dropped = ""
            if auc <= settings.min_auc + ROUNDING:
                dropped = "auc"
            elif p_value is None or p_value <= settings.min_hosmer_lemeshow:
                dropped = "hosmer_lemeshow"
            terms = zip(["intercept", *candidate.column_names], fit.weights.tolist(), [True, *fit.kept], strict=True)
            coefficients = {name: weight for name, weight, kept in terms if kept}
            predicted = fit.predict(candidate.later_x)
            found_matrices = matrices(candidate.design.target, predicted[criteria], quota, observed)
            found.append(
                System(
                    candidate.design,
                    dropped,
                    auc,
                    p_value,
                    found_matrices,
                    coefficients,
                    fitted,
                    candidate.y,
                    predicted,
                )
            )
    return systems
