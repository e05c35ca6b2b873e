"""Before there is a list: how many of a department's applicants will attend and be on it, and who."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit

from modeling.market import MAJORITY, NEARLY_ALL, REGULAR_POOL, UNDECIDED, WAITLISTED, Market, on_list
from modeling.results import ListingShares

YEAR_DECAY = 0.5  # a year counts this much of the one after it
STRENGTH = 30  # applicants' worth of the university's share that go into a department's
LEAST_CHANCE = 1e-4
WIDEST_SHIFT = 40  # of log-odds
# How far a list's length strays from the forecast, in the unit of `forecast`'s swing.
LISTING_SWING = 0.1
EVERYBODY = ListingShares(attending=None, listed=1.0, listed_if_room=1.0)
AS_IS_USUAL = ListingShares(attending=0.8, listed=0.72, listed_if_room=0.72)  # assumed, as in the market model


@dataclass(frozen=True)
class Turnout:
    """What is known of a department's applicants so far. Those who are `out` are absent, unpaid or withdrawn."""

    applicants: int
    attending: int
    out: int


def forecast_shares(market: Market, year: int) -> dict[int, ListingShares]:
    """For each of our departments with applicants in `year`, from its lineage's earlier years and the university's."""
    own = market.own()
    past = _past_lists(market, own[(own["year"] < year) & (own["pool"] == REGULAR_POOL)])
    lineage = market.departments["lineage"]
    scored = lineage[own.loc[own["year"] == year, "department"].unique()]
    if past.empty:
        return dict.fromkeys(scored.index.tolist(), AS_IS_USUAL)

    def share(part: str, among: pd.Series) -> pd.Series:
        rows = past[among]
        weight = YEAR_DECAY ** (rows["year"].max() - rows["year"])
        weighted = rows[[part, "applicants"]].mul(weight, axis=0)
        sums = weighted.groupby(rows["department"].map(lineage)).sum().reindex(scored).fillna(0).set_axis(scored.index)
        overall = weighted[part].sum() / weighted["applicants"].sum() if len(rows) else np.nan
        return (sums[part] + STRENGTH * overall) / (sums["applicants"] + STRENGTH)

    attending = share("attending", past["shows_attendance"])
    listed = share("listed", past["shows_list"]).fillna(attending).fillna(1)
    if_room = share("listed", past["shows_list"] & ~past["is_at_limit"]).fillna(attending).fillna(1).clip(lower=listed)
    return {
        int(department): ListingShares(
            None if np.isnan(attending[department]) else float(attending[department]),
            float(listed[department]),
            float(if_room[department]),
        )
        for department in scored.index
    }


def _past_lists(market: Market, applications: pd.DataFrame) -> pd.DataFrame:
    """A row for each department and year. A list is not all on file if somebody with no decision was placed from it."""
    decision, attended = applications["decision"], applications["attended"]
    marks = pd.DataFrame(
        {
            "applicants": 1,
            "attending": attended != 0,
            "listed": on_list(decision),
            "waiting": decision == WAITLISTED,
            "placed_undecided": (decision == UNDECIDED) & (applications["enrolled"] == 1),
        }
    )
    lists = marks.groupby([applications["year"], applications["department"]]).sum().reset_index()
    lists = lists.merge(market.quotas[["year", "department", "waitlist"]], how="left")
    # Many offices note only the absent, and a few marks by hand are in few departments.
    year_notes_absences = (lists["attending"] < lists["applicants"]).groupby(lists["year"]).transform("mean") > MAJORITY
    return lists.assign(
        shows_attendance=year_notes_absences,
        shows_list=(lists["listed"] > 0) & (lists["placed_undecided"] == 0),
        is_at_limit=lists["waiting"] >= lists["waitlist"],
    )


def expected_length(shares: ListingShares, turnout: Turnout, longest: float | None) -> float:
    """How many will be accepted or wait-listed. `longest` is the quota with its wait list, if that is on file."""
    listed = shares.listed if longest is None else shares.listed_if_room
    still_in = turnout.applicants - turnout.out
    length = min(listed * turnout.applicants, still_in)
    if shares.attending:
        attending = max(min(shares.attending * turnout.applicants, still_in), turnout.attending)
        if turnout.attending + turnout.out >= NEARLY_ALL * turnout.applicants:
            attending = still_in
        length = min(listed / shares.attending, 1) * attending
    return length if longest is None else min(length, longest)


def chances_of_being_listed(propensities: np.ndarray, length: float) -> np.ndarray:
    """Chances that add up to `length`, with the same odds against each other as the propensities have."""
    if length >= len(propensities) - LEAST_CHANCE or length <= LEAST_CHANCE:
        return np.full(len(propensities), float(length > LEAST_CHANCE))
    log_odds = logit(propensities.clip(LEAST_CHANCE, 1 - LEAST_CHANCE))
    return expit(log_odds + brentq(lambda shift: expit(log_odds + shift).sum() - length, -WIDEST_SHIFT, WIDEST_SHIFT))
