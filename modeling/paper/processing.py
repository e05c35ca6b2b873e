"""The three processings of Table 4, each a linear map fitted on the modelling data alone."""

from typing import NamedTuple

import numpy as np

PROCESSINGS = ("none", "scaling", "pca")
EXPLAINED = 0.95  # PCA keeps the fewest components that explain more than this share of the variance


class Processing(NamedTuple):
    """The map from x to (x - shift) @ matrix."""

    shift: np.ndarray
    matrix: np.ndarray

    def apply(self, x: np.ndarray) -> np.ndarray:
        return (x - self.shift) @ self.matrix

    def unprocessed_weights(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The intercept and slopes that give the same log-odds on x as `weights` do on the processed x."""
        slopes = self.matrix @ weights[1:]
        return weights[0] - self.shift @ slopes, slopes


def fit_processing(name: str, x: np.ndarray) -> Processing:
    """`x` has no constant column."""
    width = x.shape[1]
    if name == "none" or width == 0:
        return Processing(shift=np.zeros(width), matrix=np.eye(width))
    if name == "scaling":
        return Processing(shift=x.min(axis=0), matrix=np.diag(1 / np.ptp(x, axis=0)))
    return _principal_components(x)


def _principal_components(x: np.ndarray) -> Processing:
    """Of the standardised columns, the component with most variance first."""
    mean = x.mean(axis=0)
    spread = x.std(axis=0)
    standardised = (x - mean) / spread
    rising_variances, rising_components = np.linalg.eigh(standardised.T @ standardised)
    variances = rising_variances[::-1]
    explained = variances.cumsum() / variances.sum()
    count = np.searchsorted(explained, EXPLAINED, side="right") + 1
    components = rising_components[:, ::-1][:, :count]

    # A component's sign is arbitrary. As in scikit-learn, its largest loading is made positive.
    largest_loadings = components[np.abs(components).argmax(axis=0), np.arange(count)]
    return Processing(shift=mean, matrix=components * np.sign(largest_loadings) / spread[:, None])
