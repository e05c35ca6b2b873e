"""Of all that could be said about each of our applications, the few reasons and destinations that are worth showing.

Applications are numbered from 0.
"""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from modeling.results import Destination, Reason, Topic

MOST_SHOWN = 4  # reasons, or destinations, for one applicant
LEAST_SHOWN = 0.01  # of probability
DECIMALS = 3


def reasons_worth_showing(
    effects: Mapping[Topic, np.ndarray], with_rival: np.ndarray, rival_ids: np.ndarray
) -> list[tuple[Reason, ...]]:
    """From each topic's effect on every application. Those `with_rival` have the strongest one's id in `rival_ids`."""
    applications = len(effects["rival"])
    # A candidate for every topic and application, in one long array.
    topic = np.repeat(list(effects), applications).astype(object)
    application = np.tile(np.arange(applications), len(effects))
    effect = np.concatenate(list(effects.values())).round(DECIMALS)
    strongest_rival_id = np.full(applications, None)
    strongest_rival_id[with_rival] = rival_ids
    rival_id = strongest_rival_id[application]
    rival_id[topic != "rival"] = None

    shown = _worth_showing(application, np.abs(effect))
    reasons = map(Reason, topic[shown].tolist(), effect[shown].tolist(), rival_id[shown].tolist(), strict=True)
    return _deal_out(reasons, application[shown], applications)


def destinations_worth_showing(
    of_application: np.ndarray,
    rival_ids: np.ndarray,
    pulls: np.ndarray,
    pull_of_nowhere: np.ndarray,
    chance: np.ndarray,
) -> list[tuple[Destination, ...]]:
    """The chance that somebody does not come is shared among their rivals and "nowhere", by the pull of each."""
    # A candidate for every rival, and then for each application's "nowhere", in one long array.
    application = np.concatenate([of_application, np.arange(len(chance))])
    department_id = np.concatenate([rival_ids, np.full(len(chance), None)])
    pull = np.concatenate([pulls, pull_of_nowhere])
    probability_per_pull = (1 - chance) / np.bincount(application, pull)
    probability = (pull * probability_per_pull[application]).round(DECIMALS)

    shown = _worth_showing(application, probability)
    destinations = map(Destination, department_id[shown].tolist(), probability[shown].tolist(), strict=True)
    return _deal_out(destinations, application[shown], len(chance))


def strongest_of_each(application: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """The position of the strongest candidate, for each application that has any."""
    order, rank = _rank_within_applications(application, strength)
    return order[rank == 0]


def _worth_showing(application: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """The positions of each application's few strongest candidates, ordered by application and then by strength."""
    candidates = np.flatnonzero(strength >= LEAST_SHOWN)
    order, rank = _rank_within_applications(application[candidates], strength[candidates])
    return candidates[order[rank < MOST_SHOWN]]


def _rank_within_applications(application: np.ndarray, strength: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order that sorts by application and then by falling strength, and in that order each one's rank, from 0."""
    order = np.lexsort((-strength, application))
    ordered = application[order]
    first_of_application = ordered.searchsorted(ordered)
    return order, np.arange(len(order)) - first_of_application


def _deal_out[Item](items: Iterator[Item], application: np.ndarray, application_count: int) -> list[tuple[Item, ...]]:
    """A tuple for each application, of the items that are its own. They must come in the order of the applications."""
    return [tuple(islice(items, count)) for count in np.bincount(application, minlength=application_count).tolist()]
