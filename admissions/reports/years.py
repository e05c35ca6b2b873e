"""What each year has, what it lacks, and whether it awaits a retrain."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q

from admissions.models import Choice, Department, Quota, Run, Year
from admissions.runs.staleness import Revisions


@dataclass(frozen=True)
class DepartmentStatus:
    """Of one of our departments' applications, how many have a decision, how many an outcome, and how many enrolled."""

    department_id: int
    name: str
    quota: int | None
    applications: int = 0
    decided: int = 0
    settled: int = 0
    enrolled: int = 0


@dataclass(frozen=True)
class YearStatus:
    """`departments` are those with applicants or a quota, by name. The counts are of those with applicants."""

    year: Year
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
        return sum(department.decided > 0 for department in self.departments)

    @property
    def with_outcomes(self) -> int:
        return sum(department.settled > 0 for department in self.departments)


def year_statuses(years: list[Year]) -> list[YearStatus]:
    numbers = [year.year for year in years]
    departments = _department_statuses(numbers)
    finished = Run.objects.filter(state=Run.State.FINISHED, year__in=numbers).defer("inputs", "backtest").order_by("id")
    newest = {run.year: run for run in finished}
    published = {run.year: run for run in finished if run.published}
    revisions = Revisions()
    return [
        YearStatus(
            year,
            departments[year.year],
            newest.get(year.year),
            published.get(year.year),
            awaits_retrain=year.year in newest and revisions.is_stale(newest[year.year]),
        )
        for year in years
    ]


def _department_statuses(years: list[int]) -> dict[int, list[DepartmentStatus]]:
    """By year."""
    names = dict(Department.objects.filter(institution__ours=True).values_list("id", "name"))
    ours_in_those_years = Q(year__in=years, department__in=list(names))
    quotas = {(quota.year, quota.department_id): quota.quota for quota in Quota.objects.filter(ours_in_those_years)}
    rows = (
        Choice.objects.filter(ours_in_those_years)
        .values_list("year", "department")
        .annotate(
            applications=Count("id"),
            decided=Count("id", filter=~Q(decision="")),
            settled=Count("enrolled"),
            came=Count("id", filter=Q(enrolled=True)),
        )
    )
    counts = {(year, department_id): tallies for year, department_id, *tallies in rows}

    statuses = defaultdict(list)
    for key in sorted(counts.keys() | quotas.keys(), key=lambda key: names[key[1]]):
        year, department_id = key
        statuses[year].append(
            DepartmentStatus(department_id, names[department_id], quotas.get(key), *counts.get(key, ()))
        )
    return statuses
