"""Table 4: the candidate systems of one department, each with the data that it is fitted on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from modeling.logistic import Fit, Sample, distinct_rows, logistic
from modeling.paper.features import COMBINATIONS, combination
from modeling.paper.history import TARGETS, History
from modeling.paper.processing import PROCESSINGS, Processing, fit_processing
from modeling.paper.report import Design
from modeling.settings import Settings

SMALLEST_CLASS = 5  # a system with fewer rows of either outcome is not fitted


@dataclass(frozen=True)
class ProcessedData:
    """Modelling data after one processing. Equal rows are kept once, since many applicants have the same features."""

    processing: Processing
    distinct_x: np.ndarray
    row_in_distinct: np.ndarray


class ModellingData:
    """Some rows of a history's table, in those of some columns that vary over them.

    Up to six candidates share one, so what they have in common is worked out here, once and only if it is needed.
    """

    def __init__(self, history: History, rows: np.ndarray, columns: np.ndarray) -> None:
        x = history.table[rows][:, columns]
        varies = (x != x[:1]).any(axis=0)
        self.rows = rows
        self.columns = columns[varies]
        self.column_names = [history.column_names[column] for column in self.columns]
        self._x = x[:, varies]
        self._processed: dict[str, ProcessedData] = {}

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, np.ndarray]:
        return distinct_rows(self._x)

    def processed(self, name: str) -> ProcessedData:
        if name not in self._processed:
            processing = fit_processing(name, self._x)
            distinct_x, row_in_distinct = self._distinct
            self._processed[name] = ProcessedData(processing, processing.apply(distinct_x), row_in_distinct)
        return self._processed[name]


@dataclass(frozen=True)
class Candidate:
    """A design with its modelling data, and each row's outcome `y`."""

    design: Design
    data: ModellingData
    y: np.ndarray

    @property
    def is_fittable(self) -> bool:
        positives = int(self.y.sum())
        return min(positives, len(self.y) - positives) >= SMALLEST_CLASS

    @property
    def _processed(self) -> ProcessedData:
        return self.data.processed(self.design.processing)

    @property
    def x(self) -> np.ndarray:
        """The processed columns, with a row for each of `y`."""
        return self._processed.distinct_x[self._processed.row_in_distinct]

    @property
    def column_names(self) -> list[str]:
        """Those of `x`."""
        if self.design.processing != "pca":
            return self.data.column_names
        count = self._processed.distinct_x.shape[1]
        return [f"component:{number}" for number in range(1, count + 1)]

    @cached_property
    def sample(self) -> Sample:
        """`x` and `y` with equal rows merged."""
        return Sample.merged(self._processed.distinct_x, self._processed.row_in_distinct, self.y)

    def predict_modelling_rows(self, fit: Fit) -> np.ndarray:
        """The probabilities that a fit of this candidate gives to the rows of `y`."""
        return fit.predict(self._processed.distinct_x)[self._processed.row_in_distinct]

    def predict(self, fit: Fit, applications: History) -> np.ndarray:
        """The probabilities that it gives to another year. Converting the weights is quicker than processing rows."""
        intercept, used_slopes = self._processed.processing.unprocessed_weights(fit.weights)
        slopes = np.zeros(applications.table.shape[1])
        slopes[self.data.columns] = used_slopes
        return logistic(intercept + applications.table @ slopes)


def year_sets(history: History, year: int, settings: Settings) -> list[tuple[int, ...]]:
    """Each modelling year alone, oldest first, then all of them together."""
    wanted = {year - lag for lag in settings.modelling_lags}
    years = sorted(wanted.intersection(history.years_on_file.tolist()))
    alone: list[tuple[int, ...]] = [(modelling_year,) for modelling_year in years]
    return [*alone, tuple(years)] if len(years) > 1 else alone


def candidates(history: History, year: int, settings: Settings) -> Iterator[Candidate]:
    """Every design in Table 4's order, which also breaks ties."""
    location_options = (False, True) if len(history.location_names) else (False,)
    for name, years, location in product(COMBINATIONS, year_sets(history, year, settings), location_options):
        yield from candidates_with(history, name, years, location)


def candidates_with(
    history: History, combination_name: str, years: tuple[int, ...], location: bool
) -> Iterator[Candidate]:
    """The six designs that differ only in processing and target. A row is used if its target is known."""
    columns = combination(combination_name, history.feature_names.tolist())
    if location:
        columns += range(len(history.feature_names), len(history.column_names))

    in_years = np.isin(history.year, years)
    outcomes = {target: history.outcome(target) for target in TARGETS}
    data: dict[str, ModellingData] = {}
    for target in TARGETS:
        rows = in_years & ~np.isnan(outcomes[target])
        with_same_rows = [other for other in data.values() if np.array_equal(other.rows, rows)]
        data[target] = with_same_rows[0] if with_same_rows else ModellingData(history, rows, np.array(columns))

    for processing, target in product(PROCESSINGS, TARGETS):
        design = Design(combination_name, years, location, processing, target)
        yield Candidate(design, data[target], y=outcomes[target][data[target].rows])
