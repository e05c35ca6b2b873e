"""Who shares our applicants, and who wins when both make an offer."""

import pandas as pd
from msgspec import Struct
from statsmodels.stats.proportion import proportion_confint

from modeling.frames import FrameSchema

# A row for each applicant at each competitor, which is a department or a whole school, by id.
APPLICATIONS = FrameSchema({"applicant": int, "competitor": int, "ours": bool, "offered": float, "enrolled": float})
INTERVAL_MISSES = 0.1


class HeadToHead(Struct, frozen=True):
    """`shared` applicants applied to both of us. Those `won` and `lost` had both offers, and took ours or the rival's."""

    rival_id: int
    shared: int
    won: int
    lost: int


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
    both_offered = (pairs["offered"] == 1) & (pairs["offered_there"] == 1)
    pairs = pairs.assign(
        shared=1, won=both_offered & (pairs["enrolled"] == 1), lost=both_offered & (pairs["enrolled_there"] == 1)
    )
    counts = pairs.groupby(["competitor", "competitor_there"])[["shared", "won", "lost"]].sum().reset_index()

    rivals: dict[int, list[HeadToHead]] = {}
    for competitor, rival_id, shared, won, lost in counts.itertuples(index=False):
        rivals.setdefault(competitor, []).append(HeadToHead(rival_id, shared, won, lost))
    declined = ((ours["offered"] == 1) & (ours["enrolled"] == 0)).groupby(ours["competitor"]).agg(["size", "sum"])
    return {
        competitor: Competition(applicants, declined_offers, tuple(rivals.get(competitor, ())))
        for competitor, applicants, declined_offers in declined.itertuples()
    }


def win_rate_interval(won: pd.Series, lost: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Wilson's 90% interval; NaN where there was no contest."""
    contests = (won + lost).where(won + lost > 0)
    return proportion_confint(won, contests, alpha=INTERVAL_MISSES, method="wilson")
