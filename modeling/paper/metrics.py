"""The two gates, and the four matrices with their eight metrics."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from modeling.ranks import DECIMALS, auc_from_ranks, mean_rank, seat_shares

# matrix: (the target of the systems that compete on it, what they are compared with)
MATRICES = {"A": ("AC", "AC"), "E": ("EN", "EN"), "AE": ("AC", "EN"), "EA": ("EN", "AC")}
MEASURES = ("accuracy", "sensitivity")


class Matrix(NamedTuple):
    tp: float
    fp: float
    fn: float
    tn: float

    @classmethod
    def of(cls, predicted: np.ndarray, observed: np.ndarray) -> "Matrix":
        tp, positives, actual = float(predicted @ observed), float(predicted.sum()), float(observed.sum())
        return cls(tp, positives - tp, actual - tp, len(observed) - positives - actual + tp)

    @property
    def accuracy(self) -> float:
        return (self.tp + self.tn) / sum(self)

    @property
    def sensitivity(self) -> float:
        """The paper's value: its tables swap FP and FN, so the denominator is the predicted positives."""
        return self.tp / (self.tp + self.fp) if self.tp else 0.0


def matrices(target: str, probability: np.ndarray, quota: float, observed: dict[str, np.ndarray]) -> dict[str, Matrix]:
    """The matrices that a system competes on, over the rows whose outcome is known."""
    predicted = seat_shares(probability, quota)
    found = {}
    for name, (competing, against) in MATRICES.items():
        if competing == target and (known := ~np.isnan(observed[against])).any():
            found[name] = Matrix.of(predicted[known], observed[against][known])
    return found


def gates(probability: np.ndarray, outcome: np.ndarray) -> tuple[float, float | None]:
    """The AUC and the Hosmer-Lemeshow p-value, which does not exist for fewer than three groups."""
    rank = mean_rank(probability)
    group = np.ceil(10 * (len(rank) + 1 - rank) / len(rank)).astype(int)
    size = np.bincount(group)
    used = size > 0
    expected, observed = np.bincount(group, probability)[used], np.bincount(group, outcome)[used]
    statistic = ((observed - expected) ** 2 / np.maximum(expected * (1 - expected / size[used]), 1e-300)).sum()
    freedom = len(expected) - 2
    return auc_from_ranks(rank, outcome), float(chdtrc(freedom, statistic)) if freedom > 0 else None


def roc_curve(probability: np.ndarray, outcome: np.ndarray, points: int = 40) -> list[list[float]]:
    """False and true positive rates, thinned for drawing."""
    _, group = np.unique(-probability.round(DECIMALS), return_inverse=True)
    rates = np.stack([np.bincount(group + 1, side).cumsum() / side.sum() for side in (1 - outcome, outcome)])
    return rates[:, np.unique(np.linspace(0, rates.shape[1] - 1, points).astype(int))].round(3).tolist()
