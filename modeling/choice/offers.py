"""The chance that a rival makes an offer.

An acceptance is an offer, and a rejection or a withdrawal is none. For a wait-listed or undecided rival, boosted trees
learn the chance from past years: from how selective both departments are, and from where the applicant stands.
"""

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from modeling.choice import grades
from modeling.choice.columns import Columns, batches, in_single_precision, varying_names
from modeling.choice.effort import Effort
from modeling.choice.history import EASES
from modeling.choice.table import ChoiceTable
from modeling.choice.trees import BoostedTrees
from modeling.choice.utility import offer_shares
from modeling.market import ACCEPTED, UNDECIDED, WAITLISTED

CHANCE_WITHOUT_EXAMPLES = 0.5
TREE_SETTINGS = {"max_iter": 50, "learning_rate": 0.18, "min_samples_leaf": 100}

# What the trees see of a pair: columns of the rival, columns of our application, differences and shared traits.
RIVAL_COLUMNS = (
    "standing.decision",
    "standing.depth",
    "standing.position",
    "standing.share",
    "standing.surprise",
    "elsewhere.depth",
    "elsewhere.rejected",
    "elsewhere.margin",
    "ease.offered",
    "ease.rejected",
    "relative.ease.offered",
    "record.reach",
    "record.offered",
    "record.seen",
    "demand.growth",
    "list.size",
)
OUR_COLUMNS = (
    "standing.decision",
    "standing.depth",
    "standing.share",
    "ease.offered",
    "relative.ease.offered",
    "record.offered",
)
COMPARED_COLUMNS = (*EASES, "utility")
COMPARED_TRAITS = ("institution", "subject", "subdomain", "city")


def offer_chances(
    table: ChoiceTable,
    columns: Columns,
    decision: np.ndarray,
    our_rows: np.ndarray,
    rival_rows: np.ndarray,
    effort: Effort,
) -> np.ndarray:
    """For each pair of one of `our_rows` and its partner in `rival_rows`, the chance that the rival makes an offer."""

    def describe(pairs: np.ndarray) -> Columns:
        return _describe_pairs(table, columns, our_rows[pairs], rival_rows[pairs])

    rival_decision = decision[rival_rows]
    chances = (rival_decision == ACCEPTED).astype(float)
    open_pairs = np.flatnonzero((rival_decision == WAITLISTED) | (rival_decision == UNDECIDED))

    past_pairs = open_pairs[table.is_past[our_rows[open_pairs]]]
    past_pairs = past_pairs[:: len(past_pairs) // effort.most_offer_examples + 1]
    examples = describe(past_pairs)
    offered = offer_shares(table)[rival_rows[past_pairs]]
    names = varying_names(examples)
    if not names:
        chances[open_pairs] = offered.mean() if len(offered) else CHANCE_WITHOUT_EXAMPLES
        return chances

    weight = table.weight[our_rows[past_pairs]]
    estimator = HistGradientBoostingRegressor(**TREE_SETTINGS)
    trees = BoostedTrees(estimator, [examples[name] for name in names], offered, weight)
    for batch in batches(len(open_pairs)):
        pairs = open_pairs[batch]
        described = describe(pairs)
        chances[pairs] = trees.predict([described[name] for name in names]).clip(0, 1)
    if grades.MARGIN in columns:
        to_come = (rival_decision == UNDECIDED) & ~table.is_past[rival_rows]
        chances[to_come] = grades.in_this_years_crowd(table, chances[to_come])
    return chances


def _describe_pairs(table: ChoiceTable, columns: Columns, our_rows: np.ndarray, rival_rows: np.ndarray) -> Columns:
    described = {
        name: columns[name][rival_rows] for name in columns if name in RIVAL_COLUMNS or name.startswith(grades.PREFIX)
    }
    if grades.MARGIN in columns:
        described[f"our.{grades.MARGIN}"] = columns[grades.MARGIN][our_rows]
    for name in OUR_COLUMNS:
        described[f"our.{name}"] = columns[name][our_rows]
    for name in COMPARED_COLUMNS:
        described[f"gap.{name}"] = columns[name][rival_rows] - columns[name][our_rows]
    for trait in COMPARED_TRAITS:
        described[f"same.{trait}"] = table.share_trait(trait, our_rows, rival_rows)
    return in_single_precision(described)
