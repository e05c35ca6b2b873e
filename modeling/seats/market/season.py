"""One year's lists and quotas of the whole country, as the simulation takes them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.market import ACCEPTED, REGULAR_POOL, REJECTED, WAITLISTED, WITHDRAWN, Country, Market
from modeling.pieces import NamedArrays
from modeling.seats.market.appeal import levels

APPLICANTS_PER_SEAT = 3.2  # stands in for a quota that is not on file
# A country is whole if nearly all of its choices are of departments with a quota, and nearly all seats have their list.
LEAST_SHARE_ON_FILE = 0.8
LEAST_APPLICANTS_PER_SEAT = 2


@dataclass(frozen=True)
class Season(NamedArrays):
    """It names nobody. Departments are the rows of `Country.departments`, and a person's choices are next to each other."""

    # For each choice; the first are those of our own applicants, in the order of the market's.
    person: np.ndarray
    department: np.ndarray
    is_in: np.ndarray  # 1 if they attend, 0 if they are absent, rejected or withdrawn, NaN if that is not known
    place: np.ndarray  # on the department's list, where it is known
    # For each department.
    school: np.ndarray
    subject: np.ndarray
    is_public: np.ndarray
    level: np.ndarray
    appeal: np.ndarray
    seats: np.ndarray
    has_decided: np.ndarray  # and we know its whole list
    last_depth: np.ndarray
    depth_shift: np.ndarray  # from the simulated depth to the forecast, on the scale of `waitlists`


def season_of(market: Market, year: int) -> Season | None:
    """None unless the lists and the quotas of the whole country are on file."""
    if (country := market.countries.get(year)) is None or not len(country.person):
        return None
    departments = _with_our_own_figures(country, market, year)
    own = market.choices[market.choices["year"] == year]
    own_person = pd.factorize(own["applicant"])[0]
    chosen = departments["id"].dropna()
    own_department = chosen.index[pd.Index(chosen).get_indexer(own["department"])].to_numpy()
    person = np.concatenate([own_person, country.person + own_person.max(initial=-1) + 1])
    department = np.concatenate([own_department, country.department])

    applicants, quota = np.bincount(department, minlength=len(departments)), departments["quota"].to_numpy()
    if not _is_whole(applicants, quota):
        return None
    seats = np.where(np.isnan(quota), np.ceil(applicants / APPLICANTS_PER_SEAT), quota).astype(int)
    level, appeal_of_level = levels(person, department, departments["is_public"].to_numpy())

    decision, is_regular = own["decision"].to_numpy(), (own["pool"] == REGULAR_POOL).to_numpy()
    is_listed = np.isin(decision, [ACCEPTED, WAITLISTED]) & is_regular
    is_in = np.select([is_listed, np.isin(decision, [REJECTED, WITHDRAWN]) | ~is_regular], [1, 0], own["attended"])
    position = np.where(decision == ACCEPTED, own["position"].fillna(1), own["position"] + seats[own_department])
    has_decided = np.bincount(own_department, is_listed & market.trait("ours")[own.index], len(departments)) > 0
    is_in[has_decided[own_department] & ~is_listed] = 0
    unknown = np.full(len(country.person), np.nan)
    return Season(
        person=person,
        department=department,
        is_in=np.concatenate([is_in, unknown]),
        place=np.concatenate([np.where(is_listed, position, np.nan), unknown]),
        school=pd.factorize(departments["school"])[0],
        subject=pd.factorize(departments["subject"])[0],
        is_public=departments["is_public"].to_numpy(),
        level=level,
        appeal=appeal_of_level * level,
        seats=seats,
        has_decided=has_decided,
        last_depth=departments["last_depth"].to_numpy(),
        depth_shift=np.zeros(len(departments)),
    )


def _is_whole(applicants: np.ndarray, quota: np.ndarray) -> bool:
    with_quota = applicants[~np.isnan(quota)].sum()
    return bool(
        with_quota >= LEAST_SHARE_ON_FILE * applicants.sum()
        and with_quota >= LEAST_APPLICANTS_PER_SEAT * np.nansum(quota)
        and np.nansum(quota[applicants > 0]) >= LEAST_SHARE_ON_FILE * np.nansum(quota)
    )


def last_depths(market: Market, year: int) -> pd.Series:
    """By the id of each of our departments: the last position placed in the year before, as given or as its outcomes show."""
    own = market.own()
    offers = own[
        (own["year"] == year - 1) & (own["offered"] == 1) & (own["pool"] == REGULAR_POOL) & ~own["is_estimated"]
    ]
    placed = offers[offers["enrolled"] == 1]
    seen = placed["position"].where(placed["decision"] == WAITLISTED, 0).groupby(placed["department"]).max(skipna=False)
    given = market.quotas[market.quotas["year"] == year - 1].set_index("department")["last_reached"].dropna()
    depths = given.combine_first(seen.dropna())
    if year not in market.countries:
        return depths
    public = market.countries[year].departments.dropna(subset=["id", "last_depth"])
    return depths.combine_first(public.set_index(public["id"].astype(int))["last_depth"])


def _with_our_own_figures(country: Country, market: Market, year: int) -> pd.DataFrame:
    departments = country.departments
    return departments.assign(
        last_depth=departments["id"].map(last_depths(market, year)).fillna(departments["last_depth"])
    )
