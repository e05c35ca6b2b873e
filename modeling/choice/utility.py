"""A ridge-penalised multinomial logit over each applicant's offers, with "none of them" at a utility of zero."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from modeling.choice.lists import Lists, joint
from modeling.choice.signals import Signals

UNSEEN_OFFER = 0.35  # the weight of a rival's wait-listed choice when we cannot tell whether the list got that far
ITERATIONS = 60
# An effect for each value of these traits: its topic, and the standard deviation of its prior.
EFFECTS = {
    ("institution",): ("", 1.0),
    ("sector", "kind"): ("", 1.0),
    ("lineage",): ("", 0.3),
    ("family",): ("", 0.3),
    ("subject",): ("", 0.25),
    ("subdomain",): ("", 0.3),
    ("institution", "domain"): ("", 0.2),
    ("institution", "city"): ("", 0.2),
    ("location", "institution"): ("home", 0.2),
    ("location", "city"): ("home", 0.2),
}
# An effect for each pair of values that meet on a list.
CONTEXTS = {"city": ("home", 0.25), "subdomain": ("field", 0.2), "institution": ("school", 0.2)}


def availability(lists: Lists) -> np.ndarray:
    return np.where(np.isnan(lists.offered), UNSEEN_OFFER, lists.offered)


class Utility:
    def __init__(self, lists: Lists, signals: Signals) -> None:
        self.lists, every = lists, np.arange(lists.rows)

        def block(rows: np.ndarray, code: np.ndarray, values: np.ndarray) -> sparse.csr_array:
            known = code >= 0
            entries = values[known].astype(np.float32), (rows[known].astype(np.int32), code[known].astype(np.int32))
            return sparse.csr_array(entries, shape=(lists.rows, code.max(initial=0) + 1))

        blocks = [("", block(every, np.zeros(lists.rows, int), np.full(lists.rows, 5.0)))]  # against "none of them"
        for traits, (topic, scale) in EFFECTS.items():
            blocks.append((topic, block(every, joint(*(lists.codes[t] for t in traits)), np.full(lists.rows, scale))))
        row, other = lists.companions(every)
        for trait, (topic, scale) in CONTEXTS.items():
            pair = joint(lists.codes[trait][row], lists.codes[trait][other])
            blocks.append((topic, block(row, pair, scale / np.sqrt(lists.size[row] - 1))))
        self.effects = sparse.hstack([matrix for _, matrix in blocks], format="csr")
        self.dense = np.column_stack([*signals.columns.values(), 0.5 * signals.taste])
        self.dense -= self.dense.mean(axis=0, dtype=float).astype(np.float32)
        topics = [topic for topic, matrix in blocks for _ in range(matrix.shape[1])]
        self.topics = np.array(
            topics + [name.partition(".")[0] for name in signals.columns] + [""] * signals.taste.shape[1]
        )

    def of(self, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return _product(self.effects[rows], self.dense[rows], weights)

    def fit(self, weight: np.ndarray) -> np.ndarray:
        """Where we know only that somebody did not come to us, the likelihood is that of all they may have taken."""
        lists, available = self.lists, availability(self.lists)
        rows = np.flatnonzero((weight > 0) & (available > 0))
        effects, dense, available, weight = self.effects[rows], self.dense[rows], available[rows], weight[rows]
        _, first, person = np.unique(lists.person[rows], return_index=True, return_inverse=True)
        possible = lists.enrolled[rows] != 0
        maybe_none = np.bincount(person, lists.enrolled[rows] == 1) == 0
        # Scaling by the Hessian's diagonal lets L-BFGS get there in few steps.
        scale = (0.15 * np.concatenate([weight @ effects.power(2), weight.astype(np.float32) @ dense**2]) + 1) ** -0.5

        def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            weights = scaled * scale
            appeal = available * np.exp(_product(effects, dense, weights).clip(-30, 30))
            offered, taken = np.bincount(person, appeal) + 1, np.bincount(person, appeal * possible) + maybe_none
            slope = (weight * appeal * (1 / offered[person] - possible / taken[person])).astype(np.float32)
            gradient = np.concatenate([slope @ effects, slope @ dense]) + weights
            return weight[first] @ np.log(offered / taken) + weights @ weights / 2, gradient * scale

        return (
            minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}).x * scale
        )


def _product(effects: sparse.csr_array, dense: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weights = weights.astype(np.float32)
    return (effects @ weights[: effects.shape[1]] + dense @ weights[effects.shape[1] :]).astype(float)
