"""What each year has, what it can teach, and whether it awaits a retrain."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q

from admissions.models import Choice, Department, Quota, Run, Year
from admissions.runs.known import KnownYear, known_in
from admissions.runs.staleness import Revisions
from admissions.storage.memos import remembered
from modeling.known import KnownList


@dataclass(frozen=True)
class DepartmentStatus:
    """One of our departments: its applications, how many of them have a decision, and what is `known` of its regular list."""

    department_id: int
    name: str
    quota: int | None
    known: KnownList | None
    applications: int = 0
    decided: int = 0

    @property
    def placed(self) -> int | None:
        return self.known.placed if self.known else None


@dataclass(frozen=True)
class Lack:
    """Something that these departments' records lack: a `Gap`, `no_destinations` or `no_contests`."""

    code: str
    department_names: list[str]


@dataclass(frozen=True)
class YearStatus:
    """`departments` are those with applicants or a quota, by name. The counts are of those with applicants."""

    year: Year
    known: KnownYear
    departments: list[DepartmentStatus]
    newest_run: Run | None
    published_run: Run | None
    awaits_retrain: bool

    @property
    def applications(self) -> int:
        return sum(department.applications for department in self.departments)

    @property
    def with_applicants(self) -> int:
        return sum(department.applications > 0 for department in self.departments)

    @property
    def with_quota(self) -> int:
        return sum(department.applications > 0 and department.quota is not None for department in self.departments)

    @property
    def with_decisions(self) -> int:
        return sum(known.has_announced for known in self.known.regular)

    @property
    def with_outcomes(self) -> int:
        return sum(known.has_outcomes for known in self.known.regular)

    @property
    def teaching(self) -> int:
        """How many departments' offers and outcomes are all known."""
        return sum(not known.gap for known in self.known.regular)

    @property
    def lacks(self) -> list[Lack]:
        names = defaultdict(list)
        for department in self.departments:
            if (known := department.known) and not known.shows_contests:
                about_rivals = "no_contests" if known.shows_destinations else "no_destinations"
                names[known.gap or about_rivals].append(department.name)
        return [Lack(code, department_names) for code, department_names in names.items()]


def year_statuses(years: list[Year]) -> list[YearStatus]:
    known = {year.year: known_in(year) for year in years}
    departments = _department_statuses(years, known)
    finished = Run.objects.filter(state=Run.State.FINISHED, year__in=known).defer("inputs", "backtest").order_by("id")
    newest = {run.year: run for run in finished}
    published = {run.year: run for run in finished if run.published}
    revisions = Revisions()
    return [
        YearStatus(
            year,
            known[year.year],
            departments[year.year],
            newest.get(year.year),
            published.get(year.year),
            awaits_retrain=year.year in newest
            and not known[year.year].is_over
            and revisions.is_stale(newest[year.year]),
        )
        for year in years
    ]


def counts_in(year: Year) -> list[tuple[int, int, int]]:
    """Each of our departments' id, with how many applied to it and how many of them have a decision."""
    rows = (
        Choice.objects.filter(year=year.year, department__institution__ours=True)
        .values_list("department")
        .annotate(
            applications=Count("applicant", distinct=True),
            decided=Count("applicant", distinct=True, filter=~Q(decision="")),
        )
    )
    return remembered(f"counts {year.year}", year.revision, lambda: list(rows), list[tuple[int, int, int]])


def _department_statuses(years: list[Year], known: dict[int, KnownYear]) -> dict[int, list[DepartmentStatus]]:
    """By year."""
    names = dict(Department.objects.filter(institution__ours=True).values_list("id", "name"))
    regular_quotas = Quota.in_force().filter(year__in=list(known), department__in=list(names), pool="")
    quotas = {(quota.year, quota.department_id): quota.quota for quota in regular_quotas}
    counts = {(year.year, each[0]): each[1:] for year in years for each in counts_in(year)}

    statuses = defaultdict(list)
    for key in sorted(counts.keys() | quotas.keys(), key=lambda key: names[key[1]]):
        year, department_id = key
        known_list = known[year].by_list.get((department_id, ""))
        statuses[year].append(
            DepartmentStatus(department_id, names[department_id], quotas.get(key), known_list, *counts.get(key, ()))
        )
    return statuses
