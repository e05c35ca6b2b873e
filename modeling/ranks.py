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


def competition_rank(scores: np.ndarray) -> np.ndarray:
    """Rank 1 is the highest score; ties share the better rank."""
    higher, _equal = count_higher_and_equal(scores)
    return higher + 1


def auc_from_ranks(rank: np.ndarray, outcome: np.ndarray) -> float:
    """The area under the ROC curve, from `mean_rank`; NaN unless both outcomes occur."""
    positives = outcome.sum()
    negatives = len(outcome) - positives
    if not positives or not negatives:
        return float("nan")
    return float(1 - (rank @ outcome - positives * (positives + 1) / 2) / (positives * negatives))


def auc(scores: np.ndarray, outcome: np.ndarray) -> float:
    return auc_from_ranks(mean_rank(scores), outcome)
