"""Table 4: the candidate systems of one department, each with the data that it is fitted on."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from modeling.paper.features import COMBINATIONS, combination
from modeling.paper.history import TARGETS, History
from modeling.paper.processing import PROCESSINGS, fit_processing
from modeling.paper.report import Design
from modeling.settings import Settings

SMALLEST_CLASS = 5  # a system with fewer rows of either outcome is not fitted


@dataclass(frozen=True)
class Candidate:
    design: Design
    column_names: list[str]
    x: np.ndarray
    y: np.ndarray
    later_x: np.ndarray

    @property
    def fittable(self) -> bool:
        return bool(min(self.y.sum(), len(self.y) - self.y.sum()) >= SMALLEST_CLASS)


def year_sets(history: History, year: int, settings: Settings) -> list[tuple[int, ...]]:
    """Each modelling year alone, oldest first, then all of them together."""
    wanted = {year - lag for lag in settings.modelling_lags}
    years = sorted(wanted.intersection(history.years_on_file.tolist()))
    alone: list[tuple[int, ...]] = [(modelling_year,) for modelling_year in years]
    return [*alone, tuple(years)] if len(years) > 1 else alone


def candidates(history: History, year: int, settings: Settings) -> Iterator[Candidate]:
    """Every design in Table 4's order, which also breaks ties."""
    features, locations = history.feature_names.tolist(), history.location_names.tolist()
    names = np.array(features + [f"location:{name}" for name in locations])
    table = np.hstack([history.features, history.location[:, None] == np.arange(len(locations))])
    later = table[history.year >= year - settings.criteria_lag]
    for name, years, location in product(
        COMBINATIONS, year_sets(history, year, settings), (False, True) if locations else (False,)
    ):
        columns = np.array(combination(name, features) + list(range(len(features), len(names)) if location else ()))
        prepared = {}
        for target in TARGETS:
            outcome = history.outcome(target)
            rows = np.isin(history.year, years) & ~np.isnan(outcome)
            x = table[rows][:, columns]
            varying = (x != x[:1]).any(axis=0)
            prepared[target] = x[:, varying], outcome[rows], columns[varying]
        for processing, target in product(PROCESSINGS, TARGETS):
            x, y, used = prepared[target]
            design = Design(name, years, location, processing, target)
            candidate = Candidate(design, names[used].tolist(), x, y, later)
            if candidate.fittable:
                mapping = fit_processing(processing, x)
                x = mapping.apply(x)
                components = [f"component:{j + 1}" for j in range(x.shape[1])]
                column_names = components if processing == "pca" else candidate.column_names
                candidate = Candidate(design, column_names, x, y, mapping.apply(later[:, used]))
            yield candidate
