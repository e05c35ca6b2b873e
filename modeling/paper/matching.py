"""Matching levels, matching performance (MP) and trends."""

from collections.abc import Sequence

import numpy as np

from modeling.market import on_list
from modeling.ranks import mean_rank

LEVELS = (1, 2, 3, 4, 5)
LEAST_LOW = 0.5  # stands in for nobody at levels 1 and 2, so that MP stays finite


def levels(score: np.ndarray, decision: np.ndarray) -> np.ndarray:
    """Fifths of the accepted and wait-listed, or of everybody while there are none; 5 is the top."""
    listed = on_list(decision)
    reference = score[listed] if listed.any() else score
    return (6 - np.ceil(5 * mean_rank(score, reference) / len(reference))).clip(1, 5).astype(int)


def enrolled_by_level(level: np.ndarray, enrolled: np.ndarray) -> list[int]:
    return np.bincount(level[enrolled == 1], minlength=6)[1:].tolist()


def matching_performance(by_level: Sequence[int]) -> float:
    """The enrolled at levels 4 and 5, over those at levels 1 and 2."""
    return sum(by_level[3:]) / (sum(by_level[:2]) or LEAST_LOW)


def trends(performances: Sequence[float] | np.ndarray) -> list[str]:
    """U, I or D for each department's MP in one year."""
    margin = np.std(performances, ddof=1) / 4 if len(performances) > 1 else 0.0
    return ["U" if mp > 1 + margin else "D" if mp < 1 - margin else "I" for mp in performances]


def trend_rates(criteria: Sequence[str], scored: Sequence[str]) -> tuple[float, float]:
    """The trending-up rate and the matching-trend rate, which counts UU and II but not DD."""
    matching = sum(before == after != "D" for before, after in zip(criteria, scored, strict=True))
    return scored.count("U") / len(scored), matching / len(scored)
