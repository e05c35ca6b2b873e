"""How a system is measured: the statistics of the two gates, the four matrices, and the ROC curve."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from modeling.logistic import Sample
from modeling.paper.report import Matrix, RocCurve
from modeling.ranks import DECIMALS, auc_from_ranks, mean_rank_of_merged

# matrix: (the target of the systems that compete on it, what they are compared with)
MATRICES = {"A": ("AC", "AC"), "E": ("EN", "EN"), "AE": ("AC", "EN"), "EA": ("EN", "AC")}
MEASURES = ("accuracy", "sensitivity")
METRICS = tuple(f"{name}-{measure}" for name in MATRICES for measure in MEASURES)

HOSMER_LEMESHOW_GROUPS = 10
LEAST_VARIANCE = 1e-300  # stands in for zero in a group whose probabilities are all exactly 0 or 1
ROC_POINTS = 40
ROC_DECIMALS = 3


@dataclass(frozen=True)
class Observed:
    """One target's outcomes, ready to be compared with many predictions. Rows with no known outcome do not count."""

    is_positive: np.ndarray  # 1.0 or 0.0 for each row
    is_negative: np.ndarray
    positives: float
    negatives: float

    @classmethod
    def of(cls, outcome: np.ndarray) -> Observed:
        is_positive = (outcome == 1).astype(float)
        is_negative = (outcome == 0).astype(float)
        return cls(is_positive, is_negative, float(is_positive.sum()), float(is_negative.sum()))

    @property
    def known(self) -> float:
        return self.positives + self.negatives

    def against(self, predicted: np.ndarray) -> Matrix:
        true_positives = float(predicted @ self.is_positive)
        false_positives = float(predicted @ self.is_negative)
        return Matrix(
            tp=true_positives,
            fp=false_positives,
            fn=self.positives - true_positives,
            tn=self.negatives - false_positives,
        )


def metric_values(found: dict[str, Matrix]) -> dict[str, float]:
    """Each measure of each matrix, under a name such as `AE-accuracy`."""
    return {f"{name}-{measure}": getattr(matrix, measure) for name, matrix in found.items() for measure in MEASURES}


def matrices(target: str, probability: np.ndarray, quota: float, observed: dict[str, Observed]) -> dict[str, Matrix]:
    """The matrices that a system for `target` competes on. `observed` has each target's outcomes."""
    predicted = predicted_positives(probability, quota)
    return {
        name: observed[compared_with].against(predicted)
        for name, (competing_target, compared_with) in MATRICES.items()
        if competing_target == target and observed[compared_with].known > 0
    }


def predicted_positives(probability: np.ndarray, quota: float) -> np.ndarray:
    """1 inside the top `quota` and 0 outside; a tie across the edge shares the seats left."""
    if quota >= len(probability):
        return np.ones(len(probability))
    rounded = probability.round(DECIMALS)
    highest_first = np.sort(rounded)[::-1]
    edge = highest_first[int(quota)]  # the first that has no whole seat
    is_inside = rounded > edge
    is_on_edge = rounded == edge
    seats_left = quota - np.count_nonzero(is_inside)
    return np.where(is_on_edge, seats_left / np.count_nonzero(is_on_edge), is_inside)


def gates(probability: np.ndarray, sample: Sample) -> tuple[float, float | None]:
    """The AUC and the Hosmer-Lemeshow p-value, from a probability for each row of the sample."""
    rank = mean_rank_of_merged(probability, sample.trials)
    return auc_from_ranks(rank, sample.successes, sample.trials.sum()), _hosmer_lemeshow(rank, probability, sample)


def _hosmer_lemeshow(rank: np.ndarray, probability: np.ndarray, sample: Sample) -> float | None:
    """Ties stay in one group, so some groups may be empty. With fewer than three in use there is no p-value."""
    observations = sample.trials.sum()
    rank_from_lowest = observations + 1 - rank
    group = np.ceil(HOSMER_LEMESHOW_GROUPS * rank_from_lowest / observations).astype(int)
    size = np.bincount(group, sample.trials)
    in_use = size > 0
    expected = np.bincount(group, probability * sample.trials)[in_use]
    observed = np.bincount(group, sample.successes)[in_use]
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
