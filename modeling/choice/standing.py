"""What the known decisions say about each choice: where the applicant stands there, and on their other lists."""

import numpy as np
import pandas as pd

from modeling.choice.columns import Columns
from modeling.choice.groups import group_size, group_sum, shrunk_mean
from modeling.choice.table import ChoiceTable
from modeling.market import ACCEPTED, REJECTED, UNDECIDED, WAITLISTED

SURPRISE_STRENGTH = 5  # choices, for `shrunk_mean`


def merit_rank(table: ChoiceTable, decision: np.ndarray) -> np.ndarray:
    """The place on one list made of the accepted and then the wait-listed; NaN for everybody else."""
    is_accepted = decision == ACCEPTED
    after_the_accepted = group_sum(table.intake, is_accepted) + table.position
    return np.select([is_accepted, decision == WAITLISTED], [table.position, after_the_accepted], np.nan)


def _share_ahead(table: ChoiceTable, decision: np.ndarray) -> np.ndarray:
    """The place in the order of merit, as a share of all the department's applicants. Ties share their mean place."""
    place = merit_rank(table, decision)
    has_place = ~np.isnan(place)
    place[has_place] = pd.Series(place[has_place]).groupby(table.intake[has_place]).rank()
    return place / group_size(table.intake)


def read_standing(table: ChoiceTable, history: Columns, decision: np.ndarray) -> Columns:
    """The columns `standing.*` and `elsewhere.*`. `decision` is the table's, with those that may not be read hidden."""
    if_decided = np.where(decision == UNDECIDED, np.nan, 1.0)

    # One scale for both lists: from -1 up to 0 for the accepted, and above 0 for the wait-listed.
    position = np.select(
        [decision == ACCEPTED, decision == WAITLISTED],
        [-1 / np.sqrt(table.position), np.log1p(table.position)],
        np.nan,
    )
    # Above zero, the applicant is further down than this department's offers usually go.
    depth = position - history["record.reach"]
    depth_elsewhere = table.mean_over_rivals(depth)
    # If a department's applicants are all deeper here than elsewhere, that is about the department and not them.
    usual_gap = shrunk_mean(table.intake, depth - depth_elsewhere, SURPRISE_STRENGTH, prior=0.0)

    share_ahead = _share_ahead(table, decision)
    # An able applicant has few people ahead of them, even where offers are hard to get.
    ability = table.mean_over_rivals(-share_ahead - history["ease.offered"])
    return {
        "standing.decision": if_decided * decision,
        "standing.position": position,
        "standing.depth": depth,
        "standing.share": share_ahead,
        "standing.surprise": depth - usual_gap,
        "elsewhere.ability": ability,
        "elsewhere.margin": ability + history["ease.offered"],
        "elsewhere.depth": depth_elsewhere,
        "elsewhere.rejected": table.mean_over_rivals(if_decided * (decision == REJECTED)),
        "elsewhere.accepted": table.mean_over_rivals(if_decided * (decision == ACCEPTED)),
    }
