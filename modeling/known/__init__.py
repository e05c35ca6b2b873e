"""What a partial record really tells. Everything that learns from a year, or judges by one, starts here.

An office's record is seldom partial at random: it names those who came and not those who did not, or the accepted and
not the wait list. So `what_is_known` works out what follows from the record, and blanks every part that would mislead.

`decisions` says who has announced, `placements` whose outcomes are in, `offers` how far each of our lists got, and
`rivals` what is known of the others' offers. A *list* is one department's, in one year, for one pool.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from msgspec import Struct

from modeling.known import decisions, offers, placements, rivals
from modeling.known.lists import Lists
from modeling.market import CHOICES, DECISION_CODES, DECISIONS_BEST_FIRST, REGULAR_POOL, Market

# Why a list teaches nothing or, for the last two, has offers that are partly estimated. Empty if it lacks nothing.
Gap = Literal[
    "", "no_decisions", "partial_decisions", "no_outcomes", "partial_outcomes", "no_wait_list", "no_positions"
]


class KnownList(Struct, frozen=True):
    """What is known of one of our lists.

    It `has_outcomes` once nearly all are in, but `placed` is given only where it is sure to be the whole number.
    `shows_destinations` means that we know where those who declined went, and `shows_contests` also who offered.
    """

    year: int
    department_id: int
    pool: int
    has_announced: bool
    has_outcomes: bool
    placed: int | None
    offers: int
    gap: Gap
    shows_destinations: bool
    shows_contests: bool


@dataclass(frozen=True)
class Known:
    """`market` has CHOICES that can be trusted, one for each application, and the regular quotas."""

    market: Market
    lists: list[KnownList]


def what_is_known(record: Market) -> Known:
    """From a market of RECORDED choices."""
    is_ours = record.trait("ours")
    choices = decisions.with_announced_decisions(record)
    choices = choices.assign(enrolled=placements.implied_placements(record.choices, is_ours))
    offered = rivals.implied_offers(choices, is_ours)

    lists = Lists(choices[is_ours], record.quotas)
    outcomes = placements.find_outcomes(lists)
    our_offers = offers.find_offers(lists, outcomes)
    offered[is_ours] = our_offers.offered
    enrolled = choices["enrolled"].to_numpy(copy=True)
    enrolled[is_ours] = outcomes.enrolled
    is_estimated = np.zeros(len(choices), bool)
    is_estimated[is_ours] = our_offers.is_estimated
    choices = choices.assign(offered=offered, enrolled=enrolled, is_estimated=is_estimated)

    contests = rivals.find_contests(choices, is_ours, lists)
    gaps = np.where((outcomes.gap == "") | (our_offers.gap == "no_decisions"), our_offers.gap, outcomes.gap)
    summary = lists.keys.assign(
        has_announced=lists.count(lists.is_decided) > 0,
        has_outcomes=outcomes.are_in,
        placed=pd.Series(outcomes.placed, dtype=object).where(outcomes.is_counted, None),
        offers=lists.count(our_offers.offered == 1),
        gap=gaps,
        shows_destinations=contests.shows_destinations & (gaps == ""),
        shows_contests=contests.shows_contests & (gaps == ""),
    )
    regular_quotas = record.quotas[record.quotas["pool"] == REGULAR_POOL]
    market = replace(record, choices=_one_for_each_application(choices[CHOICES.columns]), quotas=regular_quotas)
    return Known(market, [KnownList(*row) for row in summary.itertuples(index=False)])


def _one_for_each_application(choices: pd.DataFrame) -> pd.DataFrame:
    """Of somebody's entries on a department's lists the best stays, with an offer or a placement from any of them.

    Which stays depends on no outcome, since the scored year's must give nothing away.
    """
    application = ["applicant", "department"]
    in_pools = choices.loc[choices["pool"] != REGULAR_POOL, "applicant"]
    entries = choices[choices["applicant"].isin(in_pools)]
    entries = entries[entries.duplicated(application, keep=False)]
    if entries.empty:
        return choices
    preference = entries["decision"].map({DECISION_CODES[name]: i for i, name in enumerate(DECISIONS_BEST_FIRST)})
    best_first = entries.assign(preference=preference).sort_values(["preference", "pool"])
    choices = choices.copy()
    outcomes = ["offered", "enrolled"]
    choices.loc[entries.index, outcomes] = entries.groupby(application)[outcomes].transform("max")
    return choices.drop(best_first.index[best_first.duplicated(application)]).reset_index(drop=True)
