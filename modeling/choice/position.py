"""How a place in our own order of merit moves an applicant's chance, in a form that re-scores a new order at once."""

import numpy as np

from modeling.choice.blend import features, recent_shift
from modeling.choice.lists import Lists, tally
from modeling.choice.offers import Contest, merit_rank
from modeling.logistic import fit
from modeling.seats.order import standing

RIDGE = 5.0
LEAST_EXAMPLES = 100
MODIFIERS = (
    "rivals.offers",
    "rivals.threat",
    "rivals.all_offer",
    "rivals.harder",
    "relative.ease.offered",
    "record.offered",
    "list.size",
)


def curves(lists: Lists, contest: Contest, score: np.ndarray) -> np.ndarray:
    """For each row of the scored year, a, b and c such that its log-odds are a + b s + c s² at `standing` s.

    `contest` and `score` come from the lists alone, since a wait list is fixed before the rivals publish.
    """
    rows, past = contest.focal, lists.past[contest.focal]
    s = standing(merit_rank(lists, lists.decision)[rows], tally(lists.intake)[rows])
    usable = past & ~np.isnan(s)
    if usable.sum() < LEAST_EXAMPLES or not np.ptp(lists.enrolled[rows][usable]):
        return np.column_stack([score, np.zeros((len(score), 2))])[~past]
    columns = features(lists, contest)
    x = np.column_stack([np.ones(len(rows)), score, *(np.nan_to_num(columns[name]) for name in MODIFIERS)])
    s = np.nan_to_num(s)[:, None]
    design = np.hstack([x[:, 1:], x * s, s**2])
    weights = fit(design[usable], lists.enrolled[rows][usable], RIDGE, lists.weight[rows][usable]).weights
    shift = recent_shift(lists, rows, design @ weights[1:] + weights[0], usable)
    level, slope = weights[:-1].reshape(2, -1)
    return np.column_stack([x @ level + shift, x @ slope, np.full(len(rows), weights[-1])])[~past]
