"""Where a year's applicants come from, and where those whom we lost went. Each person counts once in a unit."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd
from msgspec import Struct

from admissions.catalogue.labels import full_names
from admissions.catalogue.links import current_schools
from admissions.models import Applicant
from admissions.runs.market import load_record
from admissions.storage import bulk
from modeling.known import what_is_known
from modeling.market import REGULAR_POOL


class Origin(Struct, frozen=True, array_like=True):
    """How many people from one high school or county applied, and how many of them were placed, on any list."""

    applicants: int
    placed: int | None


class People(NamedTuple):
    """Each is by name, with "" for what is not on record, and is None where the year's files do not tell."""

    lost_to: dict[str, int] | None
    high_schools: dict[str, Origin] | None
    counties: dict[str, Origin] | None


class YearPeople:
    def __init__(self, year: int) -> None:
        known = what_is_known(load_record(year, first_year=year).market)
        market, regular = known.market, [each for each in known.lists if each.pool == REGULAR_POOL]
        self._untraced = {
            each.department_id for each in regular if each.gap or (each.offers and not each.shows_destinations)
        }
        self._uncounted = {each.department_id for each in known.lists if each.placed is None}

        placements = market.choices[market.choices["enrolled"] == 1].set_index("applicant")["department"]
        schools = {school.key: school.name for school in current_schools().values()}
        self._school_names = market.departments["institution"].map(schools).to_dict()
        self._department_names = full_names(placements.unique().tolist())
        high_schools = bulk.read(Applicant.objects.filter(year=year), "id", "high_school").set_index("id")
        own = market.own()
        self._applications = own.assign(
            placed_in=own["applicant"].map(placements),
            high_school=own["applicant"].map(high_schools["high_school"]).astype(object),
            county=own["location"].astype(object),
        )

    def by_unit(self, unit_of: Mapping[int, str], names_departments: bool = False) -> dict[str, People]:
        """`unit_of` gives each department's unit. Those lost went to a school or, if it `names_departments`, to one of those."""
        rows = self._applications.assign(
            unit=self._applications["department"].map(unit_of),
            is_placed=lambda rows: rows["placed_in"].map(unit_of) == rows["unit"],
            has_declined=lambda rows: (rows["offered"] == 1) & (rows["enrolled"] == 0),
        )
        people = rows.sort_values("has_declined").drop_duplicates(["unit", "applicant"], keep="last")
        lost = people[people["has_declined"] & ~people["is_placed"]]
        destinations = lost["placed_in"].map(self._department_names if names_departments else self._school_names)

        lost_to: dict[str, dict[str, int]] = {unit: {} for unit in people["unit"].unique()}
        for (unit, name), count in lost.groupby(["unit", destinations.astype(object).fillna("")]).size().items():
            lost_to[unit][name] = count
        untraced, uncounted = ({unit_of.get(each) for each in ids} for ids in (self._untraced, self._uncounted))
        high_schools, counties = (_origins(people, column, uncounted) for column in ("high_school", "county"))
        return {
            unit: People(None if unit in untraced else lost_to[unit], high_schools.get(unit), counties.get(unit))
            for unit in lost_to
        }


def _origins(people: pd.DataFrame, column: str, uncounted: set[str | None]) -> dict[str, dict[str, Origin]]:
    """For the units in which anybody has that column."""
    origins: dict[str, dict[str, Origin]] = {unit: {} for unit in people.loc[people[column] != "", "unit"].unique()}
    counts = people.groupby(["unit", column])["is_placed"].agg(["size", "sum"])
    for (unit, name), applicants, placed in counts.itertuples():
        if unit in origins:
            origins[unit][name] = Origin(applicants, None if unit in uncounted else placed)
    return origins
