"""Table 4: the candidate systems of one department, fitted and put through the gates."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from modeling.logistic import Fit, fit_path
from modeling.method import Arrays, Settings
from modeling.paper.features import combination
from modeling.paper.metrics import MEASURES, Matrix, gates
from modeling.paper.processing import PROCESSINGS, fit_processing

COMBINATIONS = ("A", "B", "C")
TARGETS = ("AC", "EN")
SMALLEST_CLASS = 5


class Design(NamedTuple):
    combination: str
    years: tuple[int, ...]
    location: bool
    processing: str
    target: str


class Candidate(NamedTuple):
    """A design with its processed columns: `x` and `y` to fit on, `later` for the criteria and scored years."""

    design: Design
    columns: list[str]
    x: np.ndarray
    y: np.ndarray
    later: np.ndarray

    @property
    def fittable(self) -> bool:
        return bool(min(self.y.sum(), len(self.y) - self.y.sum()) >= SMALLEST_CLASS)


@dataclass
class System:
    """A candidate under one variant. `dropped` is empty once it has passed both gates."""

    design: Design
    dropped: str = "too_few"
    auc: float | None = None
    hosmer_lemeshow: float | None = None
    coefficients: dict[str, float] = field(default_factory=dict)
    fitted: np.ndarray = field(default_factory=lambda: np.empty(0))
    outcome: np.ndarray = field(default_factory=lambda: np.empty(0))
    later: np.ndarray = field(default_factory=lambda: np.empty(0))
    matrices: dict[str, Matrix] = field(default_factory=dict)

    def report(self) -> dict[str, Any]:
        return self.design._asdict() | {
            "dropped": self.dropped,
            "auc": self.auc,
            "hosmer_lemeshow": self.hosmer_lemeshow,
            "metrics": {
                f"{name}-{measure}": round(getattr(matrix, measure), 4)
                for name, matrix in self.matrices.items()
                for measure in MEASURES
            },
        }


def year_sets(available: list[int], year: int, settings: Settings) -> list[tuple[int, ...]]:
    """Each modelling year alone, oldest first, then all of them together."""
    years = sorted({year - lag for lag in settings.modelling_lags} & set(available))
    return [(y,) for y in years] + ([tuple(years)] if len(years) > 1 else [])


def candidates(data: Arrays, year: int, settings: Settings) -> Iterator[Candidate]:
    """Every design in Table 4's order, which also breaks ties."""
    features, locations = data["columns"].tolist(), data["locations"].tolist()
    names = np.array(features + [f"location:{name}" for name in locations])
    table = np.hstack([data["features"], data["location"][:, None] == np.arange(len(locations))])
    later = table[data["year"] >= year - settings.criteria_lag]
    for name, years, location in product(
        COMBINATIONS, year_sets(data["years"].tolist(), year, settings), (False, True) if locations else (False,)
    ):
        columns = np.array(combination(name, features) + list(range(len(features), len(names)) if location else ()))
        prepared = {}
        for target in TARGETS:
            rows = np.isin(data["year"], years) & ~np.isnan(data[target])
            x = table[rows][:, columns]
            varying = (x != x[:1]).any(axis=0)
            prepared[target] = x[:, varying], data[target][rows], columns[varying]
        for processing, target in product(PROCESSINGS, TARGETS):
            x, y, used = prepared[target]
            candidate = Candidate(Design(name, years, location, processing, target), names[used].tolist(), x, y, later)
            if candidate.fittable:
                mapping = fit_processing(processing, x)
                candidate = candidate._replace(x=mapping.apply(x), later=mapping.apply(later[:, used]))
                if processing == "pca":
                    candidate = candidate._replace(columns=[f"component:{j + 1}" for j in range(candidate.x.shape[1])])
            yield candidate


def fit_variants(candidate: Candidate, variants: tuple[str, ...]) -> dict[str, Fit]:
    costs = {"paper-aic": 2.0, "paper-bic": float(np.log(len(candidate.y)))}
    stepwise = [variant for variant in variants if variant in costs]
    fits = fit_path(candidate.x, candidate.y, tuple(costs[variant] for variant in stepwise))
    return dict(zip(["paper", *stepwise], fits, strict=True))


def gated(candidate: Candidate, fit: Fit, settings: Settings) -> System:
    fitted = fit.predict(candidate.x)
    auc, p_value = gates(fitted, candidate.y)
    dropped = ""
    if auc <= settings.min_auc + 1e-12:
        dropped = "auc"
    elif p_value is None or p_value <= settings.min_hosmer_lemeshow:
        dropped = "hosmer_lemeshow"
    terms = zip(["intercept", *candidate.columns], fit.weights.tolist(), [True, *fit.kept.tolist()], strict=True)
    coefficients = {name: weight for name, weight, kept in terms if kept}
    return System(
        candidate.design, dropped, auc, p_value, coefficients, fitted, candidate.y, fit.predict(candidate.later)
    )
