"""What is known of the rivals' offers, and whether it is enough to say who wins."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.known.lists import LIST, Lists
from modeling.market import ACCEPTED, REJECTED, UNDECIDED, WAITLISTED, WITHDRAWN

MOST_DESTINATIONS = 0.9
MOST_DECISIONS = 0.5  # the rejected are often left blank


@dataclass(frozen=True)
class Contests:
    """For each of our lists."""

    shows_destinations: np.ndarray
    shows_contests: np.ndarray


def implied_offers(choices: pd.DataFrame, is_ours: np.ndarray) -> np.ndarray:
    """`offered` at the rivals. A wait list got at least as far as the last *other* applicant whom we saw placed from it.

    Somebody's own placement does not count, or we would know of more of the offers that were taken than of the rest.
    """
    decision, position = choices["decision"], choices["position"]
    is_out = (decision == REJECTED) | ((decision == WITHDRAWN) & (choices["enrolled"] != 1))
    offered = choices["offered"].fillna(
        pd.Series(np.select([decision == ACCEPTED, is_out], [1, 0], np.nan), choices.index)
    )

    waiting = choices.loc[(decision == WAITLISTED) & position.notna() & offered.isna() & ~is_ours, [*LIST, "position"]]
    placed = choices.loc[(decision == WAITLISTED) & position.notna() & (choices["enrolled"] == 1), [*LIST, "position"]]
    from_the_end = placed.sort_values("position", ascending=False).groupby(LIST).cumcount().reindex(placed.index)

    def position_of_placed(nth_last: int) -> np.ndarray:
        return waiting[LIST].merge(placed[from_the_end == nth_last], how="left")["position"].to_numpy()

    is_last_placed = waiting.index.isin(placed.index[from_the_end == 0])
    depth = np.where(is_last_placed, position_of_placed(1), position_of_placed(0))
    offered.loc[waiting.index[waiting["position"] <= depth]] = 1.0
    return offered.to_numpy(copy=True)


def find_contests(choices: pd.DataFrame, is_ours: np.ndarray, lists: Lists) -> Contests:
    """From choices whose offers and outcomes are settled."""
    person, _ids = pd.factorize(choices["applicant"])
    offered, enrolled = choices["offered"].to_numpy(), choices["enrolled"].to_numpy()

    def on_their_list(is_counted: np.ndarray) -> np.ndarray:
        """For each of our applications, how many of the applicant's choices count."""
        return np.bincount(person, is_counted)[person[is_ours]]

    def sum_by_list(values: np.ndarray) -> np.ndarray:
        return np.bincount(lists.list_of, values, len(lists.keys))

    is_settled_offer = (offered[is_ours] == 1) & ~np.isnan(enrolled[is_ours])
    declined = is_settled_offer & (enrolled[is_ours] == 0)
    is_traced = on_their_list(~is_ours & np.isnan(enrolled)) == 0
    most_are_traced = lists.count(declined & is_traced) >= MOST_DESTINATIONS * lists.count(declined)
    # A file that leaves the placement empty for all who did not come to us seems to say that they went nowhere.
    year_shows_rivals = lists.sum_over_year(sum_by_list(on_their_list(~is_ours & (enrolled == 1)))) > 0
    shows_destinations = (lists.count(is_settled_offer) > 0) & most_are_traced & year_shows_rivals

    is_answered = (choices["decision"].to_numpy() != UNDECIDED) | ~np.isnan(offered)
    answered = sum_by_list(is_settled_offer * on_their_list(~is_ours & is_answered))
    listed = sum_by_list(is_settled_offer * on_their_list(~is_ours))
    return Contests(shows_destinations, shows_destinations & ((answered > MOST_DECISIONS * listed) | (listed == 0)))
