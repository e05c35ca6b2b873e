"""Grouped sums over integer codes: what `groupby(...).transform(...)` does, without hashing the keys every time.

Codes count from 0, and every function returns something for each row.
"""

import numpy as np
from scipy import sparse

UNKNOWN = -1  # the code of a missing value
LEAST_WEIGHT = 1e-9  # keeps a mean of nothing at zero


def combine_codes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One code for each pair of codes that occurs, or UNKNOWN where either is."""
    pairs = _number_pairs(first, second)
    occurs = np.zeros(pairs.max(initial=0) + 1, bool)
    occurs[pairs] = True
    code_of_pair = occurs.cumsum() - 1
    combined = code_of_pair[pairs]
    combined[(first == UNKNOWN) | (second == UNKNOWN)] = UNKNOWN
    return combined


def count_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How many rows have this row's pair of codes. A row with an unknown code is like no other, so it counts 1."""
    pairs = _number_pairs(first, second)
    return np.where((first == UNKNOWN) | (second == UNKNOWN), 1, group_size(pairs))


def _number_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A different number, not negative, for every possible pair of codes."""
    second_values = second.max(initial=0) - UNKNOWN + 1
    return (first.astype(np.int64) - UNKNOWN) * second_values + (second - UNKNOWN)


def group_size(group: np.ndarray) -> np.ndarray:
    return np.bincount(group)[group]


def group_sum(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.bincount(group, values)[group]


def shrunk_mean(
    group: np.ndarray,
    values: np.ndarray,
    strength: float,
    weight: np.ndarray | float = 1.0,
    prior: np.ndarray | float | None = None,
) -> np.ndarray:
    """The group's weighted mean of the known values, as if it also had `strength` rows at `prior`.

    So a small group stays near the prior, which is by default the mean of all groups.
    """
    is_known = ~np.isnan(values)
    weight = weight * is_known
    weights = np.bincount(group, weight)
    sums = np.bincount(group, weight * np.where(is_known, values, 0))
    if prior is None:
        prior = sums.sum() / max(weights.sum(), LEAST_WEIGHT)
    return (sums[group] + strength * prior) / (weights[group] + strength)


def one_hot(codes: np.ndarray, value: float) -> sparse.csr_array:
    """A column for each code. A row has `value` in the column of its code, and nothing if that is unknown."""
    is_known = codes != UNKNOWN
    values = np.full(is_known.sum(), value, np.float32)
    return sparse_rows(values, codes[is_known], np.append(0, is_known.cumsum()), codes.max(initial=0) + 1)


def sparse_rows(values: np.ndarray, columns: np.ndarray, row_bounds: np.ndarray, width: int) -> sparse.csr_array:
    """A matrix from its entries in row order. Indices of 32 bits make it smaller, and quicker to multiply."""
    entries = (values, columns.astype(np.int32), row_bounds.astype(np.int32))
    return sparse.csr_array(entries, shape=(len(row_bounds) - 1, width))
