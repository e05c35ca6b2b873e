"""The order of merit. A place counts from 1, and people who are tied share the best of their places: 1, 2, 2, 4."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.market import MAJORITY, NEARLY_ALL

LISTS_IN_ORDER = {"accepted": 0, "waitlisted": 1}


class NamedScore(NamedTuple):
    """A tie-break or a grade, where higher is better. `score` is None if it is not known."""

    name: str
    score: float | None


def has_scores(scored: int, still_in: int) -> bool:
    """Whether a department's scores are loaded. Many sheets simply leave out those who stayed away."""
    return scored > MAJORITY * still_in


def is_full_order(ordered: int, still_in: int) -> bool:
    return ordered >= NEARLY_ALL * still_in > 0


def places_by_score(totals: Sequence[float], tie_breaks: Sequence[Sequence[NamedScore]]) -> np.ndarray:
    """By the total, and then by each tie-break in turn. One that any of the tied lacks cannot decide between them."""
    scores = [[NamedScore("", total), *others] for total, others in zip(totals, tie_breaks, strict=True)]

    def tied_groups(people: list[int], level: int) -> Iterator[list[int]]:
        deciding = {person: scores[person][level] for person in people if level < len(scores[person])}
        known = {person: each.score for person, each in deciding.items() if each.score is not None}
        if len(people) < 2 or len(known) < len(people) or len({each.name for each in deciding.values()}) > 1:
            yield people
            return
        for _score, still_tied in groupby(sorted(people, key=known.__getitem__, reverse=True), key=known.__getitem__):
            yield from tied_groups(list(still_tied), level + 1)

    places, ahead = np.zeros(len(scores), int), 0
    for group in tied_groups(list(range(len(scores))), level=0):
        places[group] = ahead + 1
        ahead += len(group)
    return places


def places_by_standing(decisions: pd.Series, positions: pd.Series) -> pd.Series:
    """The accepted, the wait-listed and then the rest, each by position. One of the rest with no position has no place."""
    keys = pd.DataFrame({"list": decisions.map(LISTS_IN_ORDER).astype(float), "position": positions}).dropna(how="all")
    return keys.fillna(np.inf).groupby(["list", "position"]).ngroup().rank(method="min").astype(int)
