"""The search written plainly with scikit-learn: the baseline for speed, and the referee for our solver's answers."""

import numpy as np
from sklearn.linear_model import LogisticRegression

TIE = 1e-7


def plain_fit(x: np.ndarray, y: np.ndarray, tol: float) -> tuple[np.ndarray, float]:
    """The fitted probabilities and their deviance."""
    if x.shape[1]:
        model = LogisticRegression(alpha=0.01, solver="newton-cholesky", tol=tol, max_iter=200).fit(x, y)
        eta = model.decision_function(x)
    else:
        eta = np.full(len(y), np.log(y.mean() / (1 - y.mean())))
    return np.exp(-np.logaddexp(0, -eta)), 2 * float((np.logaddexp(0, eta) - y * eta).sum())


def plain_stepwise(x: np.ndarray, y: np.ndarray, cost: float, tol: float) -> list[int]:
    """Backward elimination that refits without every remaining column at every step."""
    kept = list(range(x.shape[1]))
    deviance = plain_fit(x, y, tol)[1]
    while kept:
        results = [plain_fit(x[:, [c for c in kept if c != column]], y, tol)[1] for column in kept]
        if min(results) - deviance >= cost:
            break
        drop = max(j for j, result in enumerate(results) if result <= min(results) + TIE)
        deviance = results[drop]
        del kept[drop]
    return kept
