"""Whose outcomes are in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.known.lists import Lists
from modeling.market import REJECTED, WITHDRAWN

MOST_OPEN_PER_PLACED = 0.1  # so few outcomes may be missing that they could hardly change what a list teaches
# Where only the full lists are known to be complete, they alone would teach that people come more often than they do.
LEAST_SHARE_OF_YEAR = 0.8


@dataclass(frozen=True)
class Outcomes:
    """`enrolled` is for each application, and unknown on the lists that have a `gap`. The rest is for each list."""

    enrolled: np.ndarray
    placed: np.ndarray
    are_in: np.ndarray
    is_counted: np.ndarray  # nobody can be missing from `placed`
    gap: np.ndarray


def implied_placements(choices: pd.DataFrame, is_ours: np.ndarray) -> pd.Series:
    """`enrolled`, filled in where it follows from the rest of the applicant's record."""
    enrolled = choices["enrolled"]

    def of_list(is_marked: pd.Series) -> pd.Series:
        return choices["applicant"].isin(choices["applicant"][is_marked])

    has_had_our_seat = enrolled.isna() & choices["has_had_seat"] & is_ours & ~of_list(enrolled == 1)
    is_only_one = ~choices["applicant"][has_had_our_seat].duplicated(keep=False)
    enrolled = enrolled.mask(is_only_one.reindex(choices.index, fill_value=False), 1.0)
    is_out = (choices["decision"] == REJECTED) | (choices["attended"] == 0) | (choices["offered"] == 0)
    return enrolled.mask(enrolled.isna() & (is_out | of_list(enrolled == 1)), 0.0)


def find_outcomes(lists: Lists) -> Outcomes:
    """A list's outcomes are in if nearly none is missing, or if it is full, so that the missing cannot have come."""
    enrolled = lists.column("enrolled")
    placed = lists.count(enrolled == 1)
    is_past_reach = lists.is_waiting & (lists.column("position") > lists.last_reached[lists.list_of])
    # Once a wait list is on file, whoever has no decision is not on it.
    is_unlisted = ~lists.is_decided & (lists.count(lists.is_waiting) > 0)[lists.list_of]
    is_unlisted &= (lists.count(~lists.is_decided & (enrolled == 1)) == 0)[lists.list_of]
    is_open = np.isnan(enrolled) & ~is_past_reach & ~is_unlisted & (lists.decision != WITHDRAWN)
    still_open = lists.count(is_open)

    could_be_placed = (lists.decision != REJECTED) & (lists.column("attended") != 0) & (lists.column("offered") != 0)
    answered = lists.count(~np.isnan(enrolled) & could_be_placed)
    year_has_placed = lists.sum_over_year(placed) > 0
    is_answered = (still_open <= MOST_OPEN_PER_PLACED * placed) & ((answered > 0) | year_has_placed)
    is_full = (placed >= lists.quota) & (placed > 0)
    are_in = is_answered | is_full

    applications = lists.count(np.ones(len(enrolled), bool))
    most_are_in = lists.sum_over_year(applications * are_in) >= LEAST_SHARE_OF_YEAR * lists.sum_over_year(applications)
    can_teach = is_answered | (is_full & most_are_in)
    did_not_come = np.isnan(enrolled) & (~is_open | is_full[lists.list_of])
    return Outcomes(
        enrolled=np.where(can_teach[lists.list_of], np.where(did_not_come, 0.0, enrolled), np.nan),
        placed=placed,
        are_in=are_in,
        is_counted=are_in & ((still_open == 0) | is_full),
        gap=np.select([can_teach, answered > 0], ["", "partial_outcomes"], "no_outcomes"),
    )
