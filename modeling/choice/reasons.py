"""Why a probability is what it is: the fitted model is asked again with one thing made typical, or one rival gone."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from modeling.choice.blend import Blend, features, odds_against
from modeling.choice.lists import Lists, shrunk_mean
from modeling.choice.offers import Columns, Contest
from modeling.choice.signals import SHARED
from modeling.results import Destination, Reason

MOST = 4
LEAST = 0.01


def explain(
    lists: Lists, contest: Contest, blend: Blend, chance: np.ndarray
) -> list[tuple[tuple[Reason, ...], tuple[Destination, ...]]]:
    """For each row of a contest that holds only the scored year: its `reasons` and `elsewhere`.

    A reason is a topic, the change in probability that it makes, and for `rival` the department. `elsewhere` shares
    out the rest of the probability among the likeliest departments, with None for enrolling nowhere on the list.
    """
    group, everybody = lists.intake[contest.focal], np.ones(len(contest.focal))

    def typical(values: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(values), np.nan, shrunk_mean(group, values, everybody, 1e-6))

    def made_typical(columns: Columns, *topics: str) -> Columns:
        return {name: typical(values) if name.startswith(topics) else values for name, values in columns.items()}

    actual = features(lists, contest)
    what_ifs = {
        "competition": made_typical(actual, "rivals.", "relative.", "elsewhere.", "list."),
        "standing": made_typical(actual, "standing."),
    }
    for topic in SHARED:
        part, columns = contest.columns[f"utility.{topic}"], made_typical(contest.columns, f"{topic}.")
        moved = {name: columns[name] - part + typical(part) for name in ("utility", "relative.utility")}
        what_ifs[topic] = features(lists, replace(contest, columns=columns | moved))

    odds, none = odds_against(contest)
    pull = contest.offer * odds
    pull /= (np.bincount(contest.owner, pull, len(none)) + none + 1)[contest.owner] - pull + odds
    order = np.lexsort((-pull, contest.owner))
    strongest = order[np.diff(contest.owner[order], prepend=-1) > 0]
    what_ifs["rival"] = features(
        lists, replace(contest, offer=contest.offer * ~np.isin(np.arange(len(pull)), strongest))
    )

    base = expit(blend.rescore(actual))
    effects = np.column_stack([base - expit(blend.rescore(columns)) for columns in what_ifs.values()]).round(3)
    effects[:, -1] = effects[:, -1].clip(max=0)  # the trees' noise aside, a rival cannot help
    nowhere = none / (np.bincount(contest.owner, contest.offer * odds, len(none)) + none + 1)
    scale = (1 - chance) / (np.bincount(contest.owner, pull, len(none)) + nowhere)
    departments = lists.market.choices["department"].to_numpy()[contest.rival]
    pairs = list(zip(departments[order].tolist(), (pull * scale[contest.owner])[order].round(3).tolist(), strict=True))
    bounds, found = contest.owner.searchsorted(np.arange(len(none) + 1)).tolist(), []
    for i, (row, rest) in enumerate(zip(effects.tolist(), (nowhere * scale).round(3).tolist(), strict=True)):
        rivals: list[tuple[int | None, float]] = [*pairs[bounds[i] : bounds[i + 1]]]
        reasons = [
            Reason(t, e, rivals[0][0] if t == "rival" else None)
            for t, e in zip(what_ifs, row, strict=True)
            if abs(e) >= LEAST
        ]
        likely = sorted((pair for pair in [*rivals, (None, rest)] if pair[1] >= LEAST), key=lambda pair: -pair[1])
        found.append(
            (
                tuple(sorted(reasons, key=lambda reason: -abs(reason.effect))[:MOST]),
                tuple(Destination(*pair) for pair in likely[:MOST]),
            )
        )
    return found
