"""How a system is measured: the statistics of the two gates, the four matrices, and the ROC curve."""

import numpy as np
from scipy.special import chdtrc

from modeling.paper.report import Matrix, RocCurve
from modeling.ranks import DECIMALS, auc_from_ranks, mean_rank, seat_shares

# matrix: (the target of the systems that compete on it, what they are compared with)
MATRICES = {"A": ("AC", "AC"), "E": ("EN", "EN"), "AE": ("AC", "EN"), "EA": ("EN", "AC")}
MEASURES = ("accuracy", "sensitivity")

HOSMER_LEMESHOW_GROUPS = 10
LEAST_VARIANCE = 1e-300  # stands in for zero in a group whose probabilities are all exactly 0 or 1
ROC_POINTS = 40
ROC_DECIMALS = 3


def matrices(target: str, probability: np.ndarray, quota: float, observed: dict[str, np.ndarray]) -> dict[str, Matrix]:
    """The matrices that a system for `target` competes on, over the rows whose outcome is known.

    The top `quota` rows are the predicted positives. `observed` has each target's outcomes.
    """
    predicted = seat_shares(probability, quota)
    found = {}
    for name, (competing_target, compared_with) in MATRICES.items():
        if competing_target != target:
            continue
        known = ~np.isnan(observed[compared_with])
        if known.any():
            found[name] = _confusion_matrix(predicted[known], observed[compared_with][known])
    return found


def _confusion_matrix(predicted: np.ndarray, observed: np.ndarray) -> Matrix:
    true_positives = float(predicted @ observed)
    predicted_positives = float(predicted.sum())
    observed_positives = float(observed.sum())
    return Matrix(
        tp=true_positives,
        fp=predicted_positives - true_positives,
        fn=observed_positives - true_positives,
        tn=len(observed) - predicted_positives - observed_positives + true_positives,
    )


def gates(probability: np.ndarray, outcome: np.ndarray) -> tuple[float, float | None]:
    """The AUC and the Hosmer-Lemeshow p-value."""
    rank = mean_rank(probability)
    return auc_from_ranks(rank, outcome), _hosmer_lemeshow(rank, probability, outcome)


def _hosmer_lemeshow(rank: np.ndarray, probability: np.ndarray, outcome: np.ndarray) -> float | None:
    """Ties stay in one group, so some groups may be empty. With fewer than three in use there is no p-value."""
    rank_from_lowest = len(rank) + 1 - rank
    group = np.ceil(HOSMER_LEMESHOW_GROUPS * rank_from_lowest / len(rank)).astype(int)
    size = np.bincount(group)
    in_use = size > 0
    expected = np.bincount(group, probability)[in_use]
    observed = np.bincount(group, outcome)[in_use]
    degrees_of_freedom = len(expected) - 2
    if degrees_of_freedom < 1:
        return None
    variance = np.maximum(expected * (1 - expected / size[in_use]), LEAST_VARIANCE)
    statistic = ((observed - expected) ** 2 / variance).sum()
    return float(chdtrc(degrees_of_freedom, statistic))


def roc_curve(probability: np.ndarray, outcome: np.ndarray) -> RocCurve:
    """From (0, 0) to (1, 1) as the threshold falls, thinned for drawing."""
    thresholds, threshold_of_row = np.unique(-probability.round(DECIMALS), return_inverse=True)
    drawn = np.unique(np.linspace(0, len(thresholds), ROC_POINTS).astype(int))

    def share_passed(counted: np.ndarray) -> tuple[float, ...]:
        passed = np.bincount(threshold_of_row + 1, counted).cumsum()  # the first point is above every threshold
        return tuple((passed[drawn] / counted.sum()).round(ROC_DECIMALS).tolist())

    return RocCurve(false_positive_rates=share_passed(1 - outcome), true_positive_rates=share_passed(outcome))
