"""How a place in our own order of merit moves an applicant's chance, in a form that re-scores a new order at once."""

import numpy as np

from modeling import logistic
from modeling.choice.blend import ScoredContests, recent_shift
from modeling.choice.groups import group_size
from modeling.choice.standing import merit_rank
from modeling.choice.table import ChoiceTable
from modeling.results import Curve
from modeling.seats.order import standing

RIDGE = 5.0
LEAST_EXAMPLES = 100
DECIMALS = 4
# The features that, beside the log-odds, give each applicant a level and a slope of their own.
MODIFIERS = (
    "rivals.offers",
    "rivals.threat",
    "rivals.all_offer",
    "rivals.harder",
    "relative.ease.offered",
    "record.offered",
    "list.size",
)


def fit_curves(table: ChoiceTable, from_lists: ScoredContests) -> list[Curve]:
    """A curve for each application of the scored year; a flat one if too few past offers have a position.

    `from_lists` must have read no decisions, since a wait list is fixed before the rivals publish theirs.
    """
    rows = from_lists.contests.rows
    is_past = table.is_past[rows]
    place = standing(merit_rank(table, table.decision)[rows], group_size(table.intake)[rows])
    is_example = is_past & ~np.isnan(place)
    if is_example.sum() >= LEAST_EXAMPLES and np.ptp(table.enrolled[rows[is_example]]) > 0:
        coefficients = _fit_coefficients(table, from_lists, np.nan_to_num(place), is_example)
    else:
        flat = np.zeros(len(rows))
        coefficients = np.column_stack([from_lists.log_odds, flat, flat])
    levels, slopes, bends = coefficients[~is_past].round(DECIMALS).T.tolist()
    return list(map(Curve, levels, slopes, bends, strict=True))


def _fit_coefficients(
    table: ChoiceTable, from_lists: ScoredContests, place: np.ndarray, is_example: np.ndarray
) -> np.ndarray:
    """A row of level, slope and bend for each contest, from one logistic model of the past offers.

    Its inputs are the modifiers, the same again times the place, and the place squared. So the level and the slope are
    linear in the modifiers, and the bend is the same for everybody.
    """
    rows = from_lists.contests.rows
    # Not the trees' log-odds: they fit their own examples too well, and a model on top would stretch them.
    log_odds = from_lists.blend.linear_log_odds(from_lists.features)
    modifiers = np.column_stack([log_odds, *(np.nan_to_num(from_lists.features[name]) for name in MODIFIERS)])
    with_constant = np.column_stack([np.ones(len(rows)), modifiers])
    inputs = np.column_stack([modifiers, with_constant * place[:, None], place**2])

    examples = rows[is_example]
    weights = logistic.fit(inputs[is_example], table.enrolled[examples], RIDGE, table.weight[examples]).weights
    level_weights, slope_weights = np.split(weights[:-1], 2)  # the intercept is the level's constant
    level = with_constant @ level_weights
    slope = with_constant @ slope_weights
    bend = np.full(len(rows), weights[-1])

    shift = recent_shift(table, rows, level + slope * place + bend * place**2, is_example)
    return np.column_stack([level + shift, slope, bend])
