"""What past outcomes say about each choice.

A past choice gets its values from the other applicants only, so that the models stacked on top are trained on
numbers as uncertain as the scored year's.
"""

import numpy as np
import pandas as pd

from modeling.choice.lists import Lists, shrunk_mean, total
from modeling.choice.signals import SHARED, Signals
from modeling.choice.utility import Utility
from modeling.market import ACCEPTED, REJECTED, UNDECIDED, WAITLISTED

FOLDS = 4
EASES = ("ease.offered", "ease.accepted", "ease.rejected")


def history(lists: Lists, signals: Signals) -> dict[str, np.ndarray]:
    """Each choice's `utility` (and as `utility.TOPIC` its part from each topic), and its department's record."""
    utility, lineage = Utility(lists, signals), lists.codes["lineage"]
    decided = np.where(lists.decision == UNDECIDED, np.nan, 1.0)
    outcomes = lists.offered, decided * (lists.decision == ACCEPTED), decided * (lists.decision == REJECTED)
    taken = np.where(lists.offered == 1, lists.enrolled, np.nan)
    deepest = np.where(lists.offered == 1, np.where(lists.decision == WAITLISTED, lists.position, 0), np.nan)
    reach = np.log1p(pd.Series(deepest).groupby(lists.intake).transform("max").to_numpy())

    found: dict[str, np.ndarray] = {}
    fold = np.where(lists.past, lists.person % FOLDS, FOLDS)
    for held_out in range(FOLDS + 1):
        weight, rows = lists.weight * (fold != held_out), np.flatnonzero(fold == held_out)
        values = {name: _ease(lists, outcome, weight) for name, outcome in zip(EASES, outcomes, strict=True)} | {
            "record.reach": shrunk_mean(lineage, reach, weight**3, 1e-3),
            "record.offered": shrunk_mean(lineage, lists.offered, weight, 3),
            "record.yield": shrunk_mean(
                lineage, taken, weight, 10, shrunk_mean(lists.codes["institution"], taken, weight, 5)
            ),
            "record.seen": np.log1p(total(lineage, lists.weight)),
        }
        weights = utility.fit(weight)
        values = {name: column[rows] for name, column in values.items()} | {"utility": utility.of(weights, rows)}
        if held_out == FOLDS:
            values |= {f"utility.{topic}": utility.of(weights * (utility.topics == topic), rows) for topic in SHARED}
        for name, column in values.items():
            found.setdefault(name, np.zeros(lists.rows))[rows] = column
    return found


def _ease(lists: Lists, outcome: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """How much likelier this outcome is at this department than elsewhere for the same applicant."""
    rows = np.flatnonzero((weight > 0) & ~np.isnan(outcome))
    if not len(rows) or not np.ptp(outcome[rows]):
        return np.zeros(lists.rows)
    weight = weight[rows]
    residual = outcome[rows] - np.average(outcome[rows], weights=weight)
    ridges = [
        (lists.person, weight.mean() / 2),
        *((lists.codes[t] + 1, r) for t, r in (("institution", 3), ("subject", 10), ("lineage", 3))),
    ]
    terms = [
        (code[rows], np.bincount(code[rows], weight, code.max() + 1) + ridge, np.zeros(code.max() + 1))
        for code, ridge in ridges
    ]
    for _ in range(6):  # backfitting
        for code, size, effect in terms:
            residual += effect[code]
            effect[:] = np.bincount(code, weight * residual, len(size)) / size
            residual -= effect[code]
    return np.sum([effect[code] for (code, _), (_, _, effect) in zip(ridges[1:], terms[1:], strict=True)], axis=0)
