"""Who shares our applicants, and who wins when both make an offer."""

import pandas as pd
from msgspec import Struct
from statsmodels.stats.proportion import proportion_confint

from modeling.frames import FrameSchema

# A row for each applicant at each competitor, which is a department or a whole school, by id. The last two columns are
# for our own rows, and say what `known.KnownList` says of their list.
APPLICATIONS = FrameSchema(
    {"applicant": int, "competitor": int, "ours": bool, "offered": float, "enrolled": float}
    | {"shows_destinations": bool, "shows_contests": bool}
)
INTERVAL_MISSES = 0.1


class HeadToHead(Struct, frozen=True):
    """`shared` applicants applied to both of us. Those `won` and `lost` had both offers, and took ours or the rival's.

    Those who `went_there` had our offer and were placed with the rival, whether or not we knew of its offer.
    """

    rival_id: int
    shared: int
    won: int
    lost: int
    went_there: int


class Competition(Struct, frozen=True):
    """One competitor of ours in one year: its applicants, those who `declined` its offer, and each of its rivals."""

    applicants: int
    declined: int
    rivals: tuple[HeadToHead, ...]


def count_competition(applications: pd.DataFrame) -> dict[int, Competition]:
    """For each competitor of ours, by id, from one year's APPLICATIONS. Our others are its rivals too."""
    everybody = APPLICATIONS.conform(applications)
    ours = everybody[everybody["ours"]]
    pairs = ours.merge(everybody, on="applicant", suffixes=("", "_there"))
    pairs = pairs[pairs["competitor"] != pairs["competitor_there"]]
    we_offered, placed_there = pairs["offered"] == 1, pairs["enrolled_there"] == 1
    is_contest = we_offered & (pairs["offered_there"] == 1) & pairs["shows_contests"]
    is_contest &= pairs["shows_contests_there"] | ~pairs["ours_there"]
    pairs = pairs.assign(
        shared=1,
        won=is_contest & (pairs["enrolled"] == 1),
        lost=is_contest & placed_there,
        went_there=we_offered & placed_there & pairs["shows_destinations"],
    )
    counts = (
        pairs.groupby(["competitor", "competitor_there"])[["shared", "won", "lost", "went_there"]].sum().reset_index()
    )

    rivals: dict[int, list[HeadToHead]] = {}
    for competitor, *head_to_head in counts.itertuples(index=False):
        rivals.setdefault(competitor, []).append(HeadToHead(*head_to_head))
    has_declined = (ours["offered"] == 1) & (ours["enrolled"] == 0) & ours["shows_destinations"]
    declined = has_declined.groupby(ours["competitor"]).agg(["size", "sum"])
    return {
        competitor: Competition(applicants, declined_offers, tuple(rivals.get(competitor, ())))
        for competitor, applicants, declined_offers in declined.itertuples()
    }


def win_rate_interval(won: pd.Series, lost: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Wilson's 90% interval; NaN where there was no contest."""
    contests = (won + lost).where(won + lost > 0)
    return proportion_confint(won, contests, alpha=INTERVAL_MISSES, method="wilson")
