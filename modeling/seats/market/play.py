"""Play a season: draw likings, absences and merit, and place everybody. Then nudge appeal toward last year's depths.

The constants are round figures near the best for the depths of 2025, among those that fill about four fifths of
the country's seats, as really happens. A liking is in log-odds, and merit in standard deviations of what a person brings to every department.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from modeling.seats.market.season import Season
lazy from modeling.seats.market.placement import place  # Numba is slow to import

# The log-odds of staying away: less from a choice that one likes better than one's usual, and less among the abler.
ABSENCE, ABSENCE_BY_LIKING, ABSENCE_BY_LEVEL = -1.6, -0.3, -0.3
# How much somebody likes going nowhere on their list, beside its mean appeal.
OTHER_PLANS = -1.0
MERIT_BY_LEVEL, MERIT_NOISE = 0.7, 0.95
# The share of those who attend that a department lists. The most wanted list fewer.
LISTED, LISTED_BY_LEVEL = 0.85, -0.03
LEAST_LISTED = 0.3
# How far a year strays: the appeal of a department and of a school, and the whole country's log-odds of staying away.
DEPARTMENT_SHOCK, SCHOOL_SHOCK, YEAR_SHOCK = 0.3, 0.2, 0.15
MERIT_SPAN = 64.0  # wider than any merit, so that one sort orders by department and then by merit
EXTREME_SHARE = 1e-3

DEEPER_THAN_LAST_YEAR = 1.08
NUDGES = (0.6,) * 6 + (0.3,) * 6  # the length of each step
# A ridge for the nudge that a school, a subject and one department get, in departments' worth of evidence.
RIDGES = {"school": 1.6, "subject": 3.3, "department": 6.0}
HALF_TRUSTED_SEATS = 10  # a small department's depth is mostly luck
DEPTH_PER_APPEAL = 0.4  # about how much a unit of appeal lowers the log of the offers needed


class Outcomes(NamedTuple):
    """`offer_chance` is for each choice. The others have a row for each season and a column for each department."""

    depth: np.ndarray  # the last wait-list position placed
    filled: np.ndarray
    offers: np.ndarray
    offer_chance: np.ndarray


def play(season: Season, seasons: int, seed: int = 0, with_shocks: bool = True) -> Outcomes:
    """The same seed gives each person the same luck, whatever the quotas."""
    rng, person, department = np.random.default_rng(seed), season.person, season.department
    list_size, departments = np.bincount(person), len(season.seats)

    def mean_of_list(values: np.ndarray) -> np.ndarray:
        return np.bincount(person, values) / list_size

    level = mean_of_list(season.level[department])
    other_plans = mean_of_list(season.appeal[department]) + OTHER_PLANS
    absence = (ABSENCE + ABSENCE_BY_LEVEL * level)[person]
    share_listed = np.where(season.has_decided, 1, (LISTED + LISTED_BY_LEVEL * season.level).clip(LEAST_LISTED, 1))
    is_open, has_place = np.isnan(season.is_in), np.flatnonzero(~np.isnan(season.place))

    results, times_offered = [], np.zeros(len(person))
    for _ in range(seasons):
        # This year's likings.
        of_department, of_school = rng.normal(size=(2, departments))
        shocks = DEPARTMENT_SHOCK * of_department + SCHOOL_SHOCK * of_school[season.school]
        liking = (season.appeal + with_shocks * shocks)[department] + rng.gumbel(size=len(person))

        # Who attends: `rows` are their choices.
        staying_away = absence + ABSENCE_BY_LIKING * (liking - mean_of_list(liking)[person])
        staying_away += with_shocks * YEAR_SHOCK * rng.normal()
        rows = np.flatnonzero(np.where(is_open, rng.logistic(size=len(person)) > staying_away, season.is_in == 1))
        attending = np.bincount(department[rows], minlength=departments)

        # Each department's order of merit, and where it ends its list.
        ability = MERIT_BY_LEVEL * level + rng.normal(size=len(level))
        merit = ability[person] + MERIT_NOISE * rng.normal(size=len(person))
        if len(has_place):
            merit[has_place] = _merit_at_places(season, merit, attending, has_place)
        rows = rows[np.argsort(department[rows] * MERIT_SPAN - merit[rows])]
        starts = attending.cumsum() - attending
        listed = np.maximum(np.minimum(attending, season.seats), (share_listed * attending).astype(int))

        plans = other_plans + rng.gumbel(size=len(level))
        filled, last_seated, offers = place(person[rows], liking[rows], starts, starts + listed, season.seats, plans)
        results.append(((last_seated - season.seats).clip(min=0), filled, offers))
        times_offered[rows] += np.arange(len(rows)) < (starts + offers)[department[rows]]
    depth, filled, offers = np.array(results).transpose(1, 0, 2)
    return Outcomes(depth, filled, offers, offer_chance=times_offered / seasons)


def _merit_at_places(season: Season, merit: np.ndarray, attending: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The merit that would put somebody at their known place among the department's applicants."""
    departments = season.department[rows]
    usual = np.bincount(season.department, merit)[departments] / np.bincount(season.department)[departments]
    share_ahead = (season.place[rows] - 0.5) / attending[departments]
    return usual - np.hypot(1, MERIT_NOISE) * ndtri(share_ahead.clip(EXTREME_SHARE, 1 - EXTREME_SHARE))


def nudged(season: Season) -> Season:
    """With more appeal for what goes deeper here than it did last year, and less for the rest.

    One department's depth says little, so most of a nudge is shared with its school or its subject.
    """
    seats = season.seats.clip(min=1)
    trust = ~np.isnan(season.last_depth) * ~season.has_decided * seats / (seats + HALF_TRUSTED_SEATS)
    wanted = np.log(np.nan_to_num(season.last_depth) * DEEPER_THAN_LAST_YEAR + seats)
    groups = {"school": season.school, "subject": season.subject, "department": np.arange(len(seats))}
    nudges = {name: np.zeros(group.max() + 1) for name, group in groups.items()}
    start = season.appeal
    for seed, step in enumerate(NUDGES if trust.any() else (), 1):
        too_deep = trust * (np.log(play(season, 1, seed, with_shocks=False).depth[0] + seats) - wanted)
        for name, group in groups.items():
            pull = np.bincount(group, too_deep) - RIDGES[name] * nudges[name]
            nudges[name] += step * pull / (DEPTH_PER_APPEAL * np.bincount(group, trust) + RIDGES[name])
        season = replace(season, appeal=start + sum(nudges[name][group] for name, group in groups.items()))
    return season
