"""The three processings of Table 4, each a linear map fitted on the modelling data alone."""

from typing import NamedTuple

import numpy as np

PROCESSINGS = ("none", "scaling", "pca")
EXPLAINED = 0.95


class Processing(NamedTuple):
    shift: np.ndarray
    matrix: np.ndarray

    def apply(self, x: np.ndarray) -> np.ndarray:
        return (x - self.shift) @ self.matrix


def fit_processing(name: str, x: np.ndarray) -> Processing:
    """`x` has no constant column."""
    if name == "none" or not x.shape[1]:
        return Processing(np.zeros(x.shape[1]), np.eye(x.shape[1]))
    if name == "scaling":
        return Processing(x.min(axis=0), np.diag(1 / np.ptp(x, axis=0)))
    mean, spread = x.mean(axis=0), x.std(axis=0)
    standard = (x - mean) / spread
    variances, vectors = np.linalg.eigh(standard.T @ standard)
    variances, vectors = variances[::-1], vectors[:, ::-1]
    vectors = vectors[:, : np.searchsorted(variances.cumsum() / variances.sum(), EXPLAINED, "right") + 1]
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])])
    return Processing(mean, vectors * signs / spread[:, None])
