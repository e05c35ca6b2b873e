"""The university, its colleges and its departments, each over the years."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Literal

from msgspec import Struct

from admissions.catalogue.links import heirs_in
from admissions.models import Department, Institution, Site, Year
from admissions.reports.annual.figures import Figures, added_up, department_figures
from admissions.reports.annual.people import Origin, People, YearPeople
from admissions.storage.memos import remembered, remembered_parts

UNIVERSITY = "university"
MOST_YEARS = 5  # as many as fit across a sheet of A4
NOBODY = People(None, None, None)


class Unit(Struct, frozen=True):
    """`key` is `university`, `college:NAME` or `department:ID`. A department without a college is in one with no name."""

    key: str
    kind: Literal["university", "college", "department"]
    name: str
    college: str = ""


class UnitYear(Struct, frozen=True):
    """The last three are by name, with "" for what is not on record. Each is null where the year's files do not tell."""

    year: int
    figures: Figures
    lost_to: dict[str, int] | None
    high_schools: dict[str, Origin] | None
    counties: dict[str, Origin] | None


class Part(Struct, frozen=True):
    """A college or a department of the unit, in the report's year and in the one before."""

    unit: Unit
    now: Figures
    before: Figures | None


class UnitReport(Struct, frozen=True):
    """`years` are the earliest first, and end with the report's own."""

    unit: Unit
    years: tuple[UnitYear, ...]
    parts: tuple[Part, ...]

    @property
    def now(self) -> UnitYear:
        return self.years[-1]

    @property
    def before(self) -> UnitYear | None:
        return next((each for each in self.years if each.year == self.now.year - 1), None)


class AnnualReport:
    """Of `year` and the few before it."""

    def __init__(self, year: int) -> None:
        self.year = year
        self._years = list(Year.objects.filter(year__lte=year).order_by("-year")[:MOST_YEARS])[::-1]
        self._catalogue_revision = Site.get().catalogue_revision
        self._departments = {
            department_id: Unit(_department_key(department_id), "department", name, college)
            for department_id, name, college in Department.objects.filter(institution__ours=True).values_list(
                "id", "name", "college"
            )
        }
        self._figures = {each.year: self._figures_of(each) for each in self._years[-2:]}
        self._earlier_keys = _renamed_from(year, self._departments)

    @cached_property
    def units(self) -> list[Unit]:
        """The university, and then each college before its departments. Empty in a year without any of ours."""
        figures = self._figures[self.year]
        departments = [each for each in self._departments.values() if each.key in figures]
        colleges = [Unit(_college_key(name), "college", name, name) for name in {each.college for each in departments}]
        parts = sorted(colleges + departments, key=lambda unit: (not unit.college, unit.college, unit.kind, unit.name))
        return [Unit(UNIVERSITY, "university", Institution.objects.get(ours=True).name), *parts] if parts else []

    def of_unit(self, key: str) -> UnitReport | None:
        def read(year: Year, part: str) -> UnitYear | None:
            return self._unit_years(year, only=part).get(part)

        return next((self._report(unit, read) for unit in self.units if unit.key == key), None)

    def of_every_unit(self) -> list[UnitReport]:
        whole = {year: self._unit_years(year) for year in self._years}
        return [self._report(unit, lambda year, key: whole[year].get(key)) for unit in self.units]

    def _unit_years(self, year: Year, only: str | None = None) -> Mapping[str, UnitYear]:
        return remembered_parts(f"annual {year.year}", self._stamp(year), partial(self._count, year), UnitYear, only)

    def _report(self, unit: Unit, read: Callable[[Year, str], UnitYear | None]) -> UnitReport:
        years = [
            read(year, unit.key)
            or (read(year, self._earlier_keys[unit.key]) if unit.key in self._earlier_keys else None)
            for year in self._years
        ]
        now, before = self._figures[self.year], self._figures.get(self.year - 1, {})
        parts = tuple(
            Part(each, now[each.key], before.get(each.key) or before.get(self._earlier_keys.get(each.key, "")))
            for each in self.units
            if _is_part_of(unit, each)
        )
        return UnitReport(unit, tuple(filter(None, years)), parts)

    def _stamp(self, year: Year) -> tuple[int, int]:
        return year.revision, self._catalogue_revision

    def _groupings(self) -> dict[str, dict[int, str]]:
        """For each kind of unit, the key of the one that each department is in."""
        return {
            "university": dict.fromkeys(self._departments, UNIVERSITY),
            "college": {each: _college_key(unit.college) for each, unit in self._departments.items()},
            "department": {each: unit.key for each, unit in self._departments.items()},
        }

    def _figures_of(self, year: Year) -> dict[str, Figures]:
        """By unit's key."""

        def work() -> dict[str, Figures]:
            of_departments, members = department_figures(year.year), defaultdict(list)
            for kind in ("university", "college"):
                unit_of = self._groupings()[kind]
                for department_id, figures in of_departments.items():
                    members[unit_of[department_id]].append(figures)
            sums = {key: added_up(figures) for key, figures in members.items()}
            return sums | {_department_key(each): figures for each, figures in of_departments.items()}

        return remembered(f"annual figures {year.year}", self._stamp(year), work, dict[str, Figures])

    def _count(self, year: Year) -> dict[str, UnitYear]:
        figures = self._figures_of(year)
        people: dict[str, People] = {}
        if UNIVERSITY in figures and figures[UNIVERSITY].screened:
            everybody = YearPeople(year.year)
            for kind, unit_of in self._groupings().items():
                people |= everybody.by_unit(unit_of, names_departments=kind == "department")
        return {key: UnitYear(year.year, its_figures, *people.get(key, NOBODY)) for key, its_figures in figures.items()}


def _department_key(department_id: int) -> str:
    return f"department:{department_id}"


def _college_key(name: str) -> str:
    return f"college:{name}"


def _is_part_of(whole: Unit, unit: Unit) -> bool:
    if whole.kind == "college":
        return unit.kind == "department" and unit.college == whole.college
    return whole.kind == "university" and unit != whole


def _renamed_from(year: int, ours: dict[int, Unit]) -> dict[str, str]:
    """The key that a department had before. One that was split or merged has no past that is its alone."""
    forebears = defaultdict(list)
    for ended_id, heir_id in heirs_in(year).items():
        if heir_id in ours:
            forebears[heir_id].append(ended_id)
    return {_department_key(heir): _department_key(ended[0]) for heir, ended in forebears.items() if len(ended) == 1}
