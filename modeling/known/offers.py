"""Who was offered one of our seats. An offer never counts as known only because it was taken."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from modeling.known.lists import Lists
from modeling.known.placements import Outcomes
from modeling.market import REJECTED, WITHDRAWN

WITHOUT_OFFERS = ("no_decisions", "partial_decisions")
WITHOUT_REACH = ("no_wait_list", "no_positions")
MOST = 0.9
# The wait-listed have fewer offers, and so come more often than the same department's accepted. In log-odds, four
# Chilean universities' earlier years gave 0.44 to 0.87.
WAIT_LIST_ADVANTAGE = 0.6
YIELD_STRENGTH = 10  # offers' worth of the year's yield that go into a list's
# A stretch of a wait list can have been offered seats if its takers, and these few more, are at least this share of
# those to be expected.
LEAST_SHARE_OF_TAKERS, TAKERS_BY_CHANCE = 0.5, 2


@dataclass(frozen=True)
class Offers:
    """`gap` is for each list, and the rest for each application. On some lists `offered` `is_estimated`."""

    offered: np.ndarray
    is_estimated: np.ndarray
    gap: np.ndarray


def find_offers(lists: Lists, outcomes: Outcomes) -> Offers:
    stated, of_list = lists.column("offered"), lists.list_of
    came, declined = outcomes.enrolled == 1, outcomes.enrolled == 0
    place, has_places = _places_on_wait_list(lists)
    depth = _depths(lists, outcomes, place, has_places)

    knows_reach = (
        np.isinf(depth) | (depth == 0) | lists.nearly_all(~np.isnan(place) | ~np.isnan(stated), lists.is_waiting)
    )
    has_wait_list = _has_its_wait_list(lists, came, declined, place)
    is_reached = lists.is_waiting & (np.isinf(depth[of_list]) | (place <= depth[of_list]))
    is_past_reach = lists.is_waiting & ((depth[of_list] == 0) | (place > depth[of_list]))
    is_out = (lists.decision == REJECTED) | ((lists.decision == WITHDRAWN) & ~came)
    implied = np.select(
        [lists.is_accepted | is_reached | (came & lists.is_decided), is_out | is_past_reach], [1, 0], np.nan
    )
    offered = np.where(np.isnan(stated), implied, stated)
    offered[lists.is_waiting & ~(knows_reach & has_wait_list)[of_list]] = np.nan

    # With no decisions, the offers may have been stated by themselves.
    has_decisions = lists.count(lists.is_decided) > 0
    decliners = lists.count((offered == 1) & declined)
    states_offers = (decliners > 0) & (lists.count((stated == 1) & came) >= MOST * outcomes.placed)
    # Nobody declined, and yet seats went to the wait list or stayed empty: only those who came are on record.
    has_only_takers = (decliners == 0) & (lists.count(came) > 0)
    has_only_takers &= lists.count(lists.is_accepted) < np.fmax(lists.quota, outcomes.placed)
    gap = np.select(
        [~has_decisions & ~states_offers, has_only_takers, ~has_wait_list & ~states_offers, ~knows_reach],
        [*WITHOUT_OFFERS, "no_wait_list", "no_positions"],
        "",
    )
    offered[np.isin(gap, WITHOUT_OFFERS)[of_list]] = np.nan
    is_estimated = (np.isin(gap, WITHOUT_REACH) & (outcomes.gap == ""))[of_list]
    offered[_typical_offers(lists, came, declined, is_estimated & np.isnan(offered))] = 1
    return Offers(offered, is_estimated, gap)


def _typical_offers(lists: Lists, came: np.ndarray, declined: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """Where we cannot tell whom a wait list reached: all who came from it, and a fair sample of those who did not.

    The accepted alone would teach that people come less often than they do, and with the takers added, more often. The
    sample is as large as `last_reached` says, or else as the accepted's yield suggests.
    """
    has_whole_wait_list = lists.count(lists.is_waiting & declined) > 0
    may_be_waiting = is_open & (lists.is_waiting | (~lists.is_decided & ~has_whole_wait_list[lists.list_of]))
    takers, others = may_be_waiting & came, may_be_waiting & declined
    accepted = lists.count(lists.is_accepted & (came | declined))
    accepted_takers = lists.count(lists.is_accepted & came)
    in_year = (lists.sum_over_year(accepted_takers) + 1) / (lists.sum_over_year(accepted) + 2)
    accepted_yield = (accepted_takers + YIELD_STRENGTH * in_year) / (accepted + YIELD_STRENGTH)
    likely_depth = lists.count(takers) / expit(logit(accepted_yield) + WAIT_LIST_ADVANTAGE)
    decliners = np.where(np.isnan(lists.last_reached), likely_depth, lists.last_reached) - lists.count(takers)

    share = (decliners / lists.count(others).clip(1)).clip(0, 1)[lists.list_of]
    others_so_far = pd.Series(others).groupby(lists.list_of).cumsum().to_numpy()
    return takers | (others & (np.round(share * others_so_far) > np.round(share * (others_so_far - 1))))


def _places_on_wait_list(lists: Lists) -> tuple[np.ndarray, np.ndarray]:
    """Each wait-listed applicant's position, by their total where a list has none; and which lists have either."""
    position = np.where(lists.is_waiting, lists.column("position"), np.nan)
    totals = pd.Series(np.where(lists.is_waiting, lists.column("total"), np.nan))
    by_total = totals.groupby(lists.list_of).rank(method="min", ascending=False).to_numpy()
    has_positions = lists.nearly_all(~np.isnan(position), lists.is_waiting)
    has_totals = lists.nearly_all(~np.isnan(by_total), lists.is_waiting)
    return np.where((has_totals & ~has_positions)[lists.list_of], by_total, position), has_positions | has_totals


def _depths(lists: Lists, outcomes: Outcomes, place: np.ndarray, has_places: np.ndarray) -> np.ndarray:
    """How far each wait list got: as stated, else to its end if seats stayed empty, else to the last who was placed.

    Empty seats prove nothing if hardly anybody in the rest of the list came. The office then counts only those who kept
    their seat, or the department stopped calling.
    """
    came = outcomes.enrolled == 1
    last_placed = lists.highest(place, lists.is_waiting & came)
    in_doubt = lists.is_waiting & ~(has_places[lists.list_of] & (place <= last_placed[lists.list_of]))
    surely_offered = (lists.is_accepted | lists.is_waiting) & ~in_doubt
    expected_takers = lists.count(in_doubt) * lists.count(surely_offered & came) / lists.count(surely_offered).clip(1)
    is_plausible = lists.count(in_doubt & came) + TAKERS_BY_CHANCE >= LEAST_SHARE_OF_TAKERS * expected_takers
    ran_out = (outcomes.placed < lists.quota) & is_plausible

    has_unplaceable = ~has_places & (lists.count(lists.is_waiting & came) > 0)
    depth = np.select([outcomes.gap != "", ran_out, has_unplaceable], [np.nan, np.inf, np.nan], last_placed)
    return np.where(np.isnan(lists.last_reached), depth, lists.last_reached)


def _has_its_wait_list(lists: Lists, came: np.ndarray, declined: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Not if people with no decision came and nobody is wait-listed, or if only the takers are, with gaps between them."""
    waiting = lists.count(lists.is_waiting)
    is_missing = (waiting == 0) & (lists.count(~lists.is_decided & came) > 0)
    has_gaps = waiting < MOST * lists.highest(place, lists.is_waiting & came)
    return ~is_missing & ~(has_gaps & (lists.count(lists.is_waiting & declined) == 0))
