"""How deep each wait list will go: the simulated seasons, moved to a blend of their depth, a typical one and last year's."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.frames import FrameSchema
from modeling.market import Market
from modeling.seats.forecast import INTERVAL
from modeling.seats.market.play import DEEPER_THAN_LAST_YEAR, Outcomes, nudged, play
from modeling.seats.market.season import Season, season_of
from modeling.seats.market.typical import typical_depths

SEASONS = 200
SEASONS_FOR_A_WHAT_IF = 60  # both sides have the same luck, so fewer tell their difference
SEASONS_FOR_A_MEAN = 16
# The forecast's weights. They add up to more than 1: a typical depth is a geometric mean, and 2025 went deeper than 2024.
SIMULATED, TYPICAL, LAST_YEARS = 0.12, 0.54, 0.50
MOST_CALLED = 0.8  # of a department's applicants, however deep it went last year
# How much wider the interval is than the seasons' own spread, without last year's depth to go by and with it.
WIDER_WITHOUT_LAST_YEAR, WIDER = 1.8, 1.55

# `reached` is the median of the last position placed, with its 90% interval, and `expected` is seats filled.
WAITLISTS = FrameSchema({"reached": int, "low": int, "high": int, "expected": float, "chance_full": float})


@dataclass(frozen=True)
class Simulation:
    """`waitlists` has a row for each of the country's departments."""

    season: Season
    outcomes: Outcomes
    waitlists: pd.DataFrame


def simulate(market: Market, year: int) -> Simulation | None:
    """None unless the lists and the quotas of the whole country are on file."""
    if (season := season_of(market, year)) is None:
        return None
    typical = typical_depths(season, play(season, SEASONS_FOR_A_MEAN, with_shocks=False).depth.mean(axis=0))
    season = nudged(season)
    outcomes = play(season, SEASONS)
    simulated, blended = np.median(outcomes.depth, axis=0), _blended(season, outcomes.depth.mean(axis=0), typical)
    # Once a department's own list is known, the simulation knows more than last year does.
    shift = np.where(season.has_decided, 0, _evened(blended) - _evened(simulated))
    season = replace(season, depth_shift=shift)
    return Simulation(season, outcomes, _sum_up(season, outcomes))


def _blended(season: Season, simulated: np.ndarray, typical: np.ndarray | None) -> np.ndarray:
    """The simulated depth stands in for a missing typical one, and that for a missing one of last year."""
    typical = simulated / DEEPER_THAN_LAST_YEAR if typical is None else typical
    applicants = np.bincount(season.department, minlength=len(season.seats))
    last_years = np.minimum(season.last_depth, (MOST_CALLED * applicants - season.seats).clip(min=0))
    return SIMULATED * simulated + TYPICAL * typical + LAST_YEARS * np.where(np.isnan(last_years), typical, last_years)


def with_another_quota(season: Season, department: int, quota: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """WAITLISTS as things stand, and with that quota. Who passed the screening stays as it is."""
    seats = season.seats.copy()
    seats[department] = quota
    before, after = (
        _sum_up(each, play(each, SEASONS_FOR_A_WHAT_IF)) for each in (season, replace(season, seats=seats))
    )
    return before, after


def _evened(depth: np.ndarray) -> np.ndarray:
    """A scale on which short and long lists stray by about as much."""
    return np.sqrt(depth + 1)


def _sum_up(season: Season, outcomes: Outcomes) -> pd.DataFrame:
    low, middle, high = np.quantile(_evened(outcomes.depth), [INTERVAL[0], 0.5, INTERVAL[1]], axis=0)
    widening = np.where(np.isnan(season.last_depth), WIDER_WITHOUT_LAST_YEAR, WIDER)
    may_be_listed = np.bincount(season.department, season.is_in != 0, len(season.seats))

    def as_depth(evened: np.ndarray) -> np.ndarray:
        moved = middle + season.depth_shift + widening * (evened - middle)
        return (moved.clip(min=1) ** 2 - 1).clip(max=(may_be_listed - season.seats).clip(min=0)).round()

    columns = {"reached": as_depth(middle), "low": as_depth(low), "high": as_depth(high)}
    filled = {"expected": outcomes.filled.mean(axis=0), "chance_full": (outcomes.filled >= season.seats).mean(axis=0)}
    return WAITLISTS.conform(pd.DataFrame(columns | filled))
