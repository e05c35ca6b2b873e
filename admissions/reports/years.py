"""What each year has, what it lacks, and whether it awaits a retrain."""

from dataclasses import dataclass

import pandas as pd
from django.db.models import Count, Q

from admissions.models import Choice, Department, Quota, Run, Year
from admissions.runs.control import is_stale
from admissions.storage import bulk


@dataclass
class YearStatus:
    year: Year
    departments: pd.DataFrame  # of ours: `applications`, `decided`, `settled`, `taken`, `quota`
    newest: Run | None
    published: Run | None

    @property
    def applications(self) -> int:
        return int(self.departments["applications"].sum())

    @property
    def listed(self) -> int:
        return int((self.departments["applications"] > 0).sum())

    def _having(self, column: str) -> int:
        return int((self.departments[column][self.departments["applications"] > 0] > 0).sum())

    @property
    def with_quota(self) -> int:
        return int(self.departments["quota"][self.departments["applications"] > 0].notna().sum())

    @property
    def with_decisions(self) -> int:
        return self._having("decided")

    @property
    def with_outcomes(self) -> int:
        return self._having("settled")

    @property
    def awaits_retrain(self) -> bool:
        return self.newest is not None and is_stale(self.newest)


def statuses(only: int | None = None) -> list[YearStatus]:
    """Newest first."""
    years = list(Year.objects.filter(**({"year": only} if only is not None else {})).order_by("-year"))
    ours = Department.objects.filter(institution__ours=True)
    within = {"year__in": [year.year for year in years], "department__in": list(ours.values_list("id", flat=True))}
    counts = Choice.objects.filter(**within).values("year", "department")
    counts = counts.annotate(
        applications=Count("id"),
        decided=Count("id", filter=~Q(decision="")),
        settled=Count("enrolled"),
        taken=Count("id", filter=Q(enrolled=True)),
    )
    table = bulk.read(counts, "year", "department", "applications", "decided", "settled", "taken")
    table = table.merge(bulk.read(Quota.objects.filter(**within), "year", "department", "quota"), how="outer")
    table = table.astype("Int64").fillna(dict.fromkeys(("applications", "decided", "settled", "taken"), 0))
    table = table.merge(bulk.read(ours, "name", department="id")).sort_values("name")
    runs = list(
        Run.objects.filter(state=Run.State.FINISHED, year__in=within["year__in"])
        .defer("inputs", "backtest")
        .order_by("id")
    )
    newest, published = {run.year: run for run in runs}, {run.year: run for run in runs if run.published}
    return [YearStatus(y, table[table["year"] == y.year], newest.get(y.year), published.get(y.year)) for y in years]
