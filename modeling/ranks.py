"""Ranks that no row order can influence: scores equal to nine decimals are tied."""

import numpy as np

DECIMALS = 9


def count_higher_and_equal(scores: np.ndarray, among: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """For each score, how many of `among` (by default the scores themselves) are higher and how many are equal."""
    scores = scores.round(DECIMALS)
    if among is None:
        _, group, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
        return (sizes.cumsum() - sizes)[group], sizes[group]
    reference = np.sort(-among.round(DECIMALS))
    higher = reference.searchsorted(-scores, "left")
    return higher, reference.searchsorted(-scores, "right") - higher


def mean_rank(scores: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
    """Rank 1 is the highest score; ties share their mean rank."""
    higher, equal = count_higher_and_equal(scores, among)
    return higher + (equal + 1) / 2


def mean_rank_of_merged(scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The same, where each score stands for a number of rows."""
    _, tie = np.unique(-scores.round(DECIMALS), return_inverse=True)
    tie_sizes = np.bincount(tie, counts)
    return (tie_sizes.cumsum() - (tie_sizes - 1) / 2)[tie]


def competition_rank(scores: np.ndarray) -> np.ndarray:
    """Rank 1 is the highest score; ties share the better rank."""
    higher, _equal = count_higher_and_equal(scores)
    return higher + 1


def auc_from_ranks(rank: np.ndarray, successes: np.ndarray, rows: float) -> float:
    """The area under the ROC curve, from mean ranks among `rows` and the successes at each; NaN with one outcome only."""
    positives = successes.sum()
    negatives = rows - positives
    if not positives or not negatives:
        return float("nan")
    return float(1 - (rank @ successes - positives * (positives + 1) / 2) / (positives * negatives))


def auc(scores: np.ndarray, outcome: np.ndarray) -> float:
    return auc_from_ranks(mean_rank(scores), outcome, len(outcome))
