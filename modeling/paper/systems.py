"""Fit each candidate under each variant, and measure it: gates on the modelling data, matrices in the criteria year."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from modeling.logistic import Fit, fit_path
from modeling.paper.candidates import Candidate, candidates
from modeling.paper.history import TARGETS, History
from modeling.paper.metrics import Observed, gates, matrices, metric_values
from modeling.paper.report import Design, Dropped, Matrix
from modeling.seats.quota import seats_to_fill
from modeling.settings import Settings

AIC_COST = 2.0  # what a column adds to AIC; to BIC it adds ln n
ROUNDING = 1e-12  # an AUC that equals its gate must not pass by an error in the last digit


@dataclass(frozen=True)
class CriteriaYear:
    """The applications that systems compete on. The top `quota` of them are a system's predicted positives."""

    applications: History
    quota: float
    observed: dict[str, Observed]  # by target

    @classmethod
    def of(cls, history: History, year: int) -> CriteriaYear:
        applications = history.of_year(year)
        observed = {target: Observed.of(applications.outcome(target)) for target in TARGETS}
        quota = seats_to_fill(float(history.quota), accepted=observed["AC"].positives)
        return cls(applications, float(quota), observed)


@dataclass(frozen=True)
class Unfitted:
    """A candidate that has no fit, and why."""

    design: Design
    dropped: Dropped
    auc: None = None
    hosmer_lemeshow: None = None
    metrics: dict[str, float] = field(default_factory=dict)


class System:
    """A fitted candidate. Its gates are worked out when they are asked for: a replay needs only the leaders'."""

    def __init__(self, candidate: Candidate, fit: Fit, criteria: CriteriaYear, settings: Settings) -> None:
        self.design = candidate.design
        self.candidate = candidate
        self.fit = fit
        self._settings = settings
        self.criteria_probability = self.predict(criteria.applications)
        self.matrices: dict[str, Matrix] = matrices(
            self.design.target, self.criteria_probability, criteria.quota, criteria.observed
        )
        self.metrics = metric_values(self.matrices)

    def predict(self, applications: History) -> np.ndarray:
        return self.candidate.predict(self.fit, applications)

    @cached_property
    def _gates(self) -> tuple[float, float | None]:
        sample = self.candidate.sample
        return gates(self.fit.predict(sample.x), sample)

    @property
    def auc(self) -> float:
        return self._gates[0]

    @property
    def hosmer_lemeshow(self) -> float | None:
        return self._gates[1]

    @property
    def dropped(self) -> Dropped:
        """Empty if it passes both gates."""
        if self.auc <= self._settings.min_auc + ROUNDING:
            return "auc"
        if self.hosmer_lemeshow is None or self.hosmer_lemeshow <= self._settings.min_hosmer_lemeshow:
            return "hosmer_lemeshow"
        return ""


def fit_systems(
    history: History, year: int, criteria: CriteriaYear, settings: Settings
) -> dict[str, list[System | Unfitted]]:
    """For each variant, what became of every candidate, in Table 4's order."""
    systems: dict[str, list[System | Unfitted]] = {variant: [] for variant in settings.variants}
    for candidate in candidates(history, year, settings):
        for variant, system in _systems_of(candidate, criteria, settings).items():
            systems[variant].append(system)
    return systems


def _systems_of(candidate: Candidate, criteria: CriteriaYear, settings: Settings) -> dict[str, System | Unfitted]:
    """By variant. Variants that keep the same columns share one system."""
    if not candidate.is_fittable:
        return dict.fromkeys(settings.variants, Unfitted(candidate.design, "too_few"))
    by_kept_columns: dict[bytes, System] = {}
    by_variant: dict[str, System | Unfitted] = {}
    for variant, fit in fit_variants(candidate, settings.variants).items():
        if fit is None:
            by_variant[variant] = Unfitted(candidate.design, "not_converged")
            continue
        kept_columns = fit.kept.tobytes()
        if kept_columns not in by_kept_columns:
            by_kept_columns[kept_columns] = System(candidate, fit, criteria, settings)
        by_variant[variant] = by_kept_columns[kept_columns]
    return by_variant


def fit_variants(candidate: Candidate, variants: tuple[str, ...]) -> dict[str, Fit | None]:
    """Each variant's fit; None where it did not converge."""
    costs = {"paper-aic": AIC_COST, "paper-bic": float(np.log(len(candidate.y)))}
    stepwise = [variant for variant in variants if variant in costs]
    path = fit_path(candidate.sample, [costs[variant] for variant in stepwise])
    fits = dict(zip(["paper", *stepwise], path, strict=True))
    return {variant: fits[variant] for variant in variants}
