"""Named columns of equal length. They are a plain dict, so that adding or replacing one copies none of the others."""

from collections.abc import Iterator

import numpy as np

Columns = dict[str, np.ndarray]

BATCH_ROWS = 50_000
LEAST_RANGE = 1e-6  # a column that varies less than this differs by rounding alone


def batches(row_count: int) -> Iterator[slice]:
    """The rows a batch at a time, so that intermediate arrays stay small enough for the processor's cache."""
    for start in range(0, row_count, BATCH_ROWS):
        yield slice(start, start + BATCH_ROWS)


def take_rows(columns: Columns, rows: np.ndarray) -> Columns:
    return {name: values[rows] for name, values in columns.items()}


def in_single_precision(columns: Columns) -> Columns:
    return {name: values.astype(np.float32, copy=False) for name, values in columns.items()}


def varying_names(columns: Columns) -> list[str]:
    """The columns whose known values differ. A model can learn nothing from the others."""
    return [name for name, values in in_single_precision(columns).items() if _varies(values)]


def _varies(values: np.ndarray) -> bool:
    if np.isnan(values).all():
        return False
    return bool(np.nanmax(values) - np.nanmin(values) > LEAST_RANGE)


def nan_as_zero(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), 0, values)
