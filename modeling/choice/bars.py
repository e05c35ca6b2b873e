"""Each department's bar: which grades it looks at, and how good they must be for an offer.

Trees cannot learn a weighting of the subjects for each of a thousand rivals. So this is a logistic model of the offers
with a level and a slope for each subject, and a department's are sums of effects for everybody, its school, its field
and itself. One that we seldom meet is then much like the rest of its school and its field.
"""

import numpy as np
from scipy import sparse

from modeling.choice.fitting import TYPICAL_VARIANCE, fit_weights
from modeling.choice.groups import one_hot
from modeling.choice.history import year_folds
from modeling.choice.table import ChoiceTable

# The standard deviations of the priors: that of an effect's group, times that of a level or of a slope.
SHARED_SPREAD = 5.0
TRAIT_SPREADS = {"institution": 1.0, "subject": 0.7, "subdomain": 0.7, "lineage": 1.0}
LEVEL_SPREAD = 0.8
SLOPE_SPREAD = 0.6
MARGIN_LIMIT = 30  # keeps exp() finite during a wild trial step


def margins_over_bars(table: ChoiceTable, leads: np.ndarray) -> np.ndarray:
    """For each choice, the log-odds of an offer, learnt from other years. `leads` has a column for each subject.

    NaN for somebody without grades.
    """
    terms = np.column_stack([np.full(len(table), LEVEL_SPREAD), SLOPE_SPREAD * leads]).astype(np.float32)
    is_graded = ~np.isnan(leads).any(axis=1)
    teaches = table.is_past & is_graded & ~np.isnan(table.offered)
    fold = year_folds(table, teaches)
    groups = _groups_of_departments(table)

    margins = np.full(len(table), np.nan)
    for held_out in np.unique(fold[is_graded]):
        offers = PastOffers(table, groups, terms, np.flatnonzero(teaches & (fold != held_out)))
        bars = offers.bars(fit_weights(offers))
        rows = np.flatnonzero(is_graded & (fold == held_out))
        margins[rows] = _margins(bars, table.department[rows], terms[rows])
    return margins


def _groups_of_departments(table: ChoiceTable) -> sparse.csr_array:
    """A row for each department, with the spread of each group that it is in."""
    everybody = sparse.csr_array(np.full((len(table.departments), 1), SHARED_SPREAD))
    by_trait = [one_hot(table.department_traits[trait], spread) for trait, spread in TRAIT_SPREADS.items()]
    return sparse.hstack([everybody, *by_trait], format="csr")


def _margins(bars: np.ndarray, department: np.ndarray, terms: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", bars.take(department, axis=0), terms)


class PastOffers:
    """The loss of some `rows` of the table, with a weight for each group and term."""

    def __init__(self, table: ChoiceTable, groups: sparse.csr_array, terms: np.ndarray, rows: np.ndarray) -> None:
        self.groups, self.terms, self.department = groups, terms[rows], table.department[rows]
        self.offered, self.weight = table.offered[rows].astype(np.float32), table.weight[rows].astype(np.float32)
        # A column for each row, with one entry, at its department. Only the entries' values change from sum to sum.
        entries = np.ones(len(rows), np.float32), self.department, np.arange(len(rows) + 1)
        self.by_department = sparse.csc_array(entries, shape=(groups.shape[0], len(rows)))

    def bars(self, weights: np.ndarray) -> np.ndarray:
        """A row for each department, and a column for each term."""
        return (self.groups @ weights.reshape(-1, self.terms.shape[1])).astype(np.float32)

    def value_and_gradient(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        margin = _margins(self.bars(weights), self.department, self.terms).clip(-MARGIN_LIMIT, MARGIN_LIMIT)
        odds = np.exp(margin)
        value = (self.weight * (np.log(1 + odds) - self.offered * margin)).sum(dtype=float) + weights @ weights / 2
        by_bar = self._sum_by_department(self.weight * (odds / (1 + odds) - self.offered), self.terms)
        return value, (self.groups.T @ by_bar).ravel() + weights

    def curvature(self) -> np.ndarray:
        by_bar = self._sum_by_department(TYPICAL_VARIANCE * self.weight, self.terms**2)
        return (self.groups.power(2).T @ by_bar).ravel() + 1

    def _sum_by_department(self, factors: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """Of each row's terms times its factor."""
        self.by_department.data = factors
        return self.by_department @ terms
