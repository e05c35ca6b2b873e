"""What the office's reports on a year share, such as the outlook and the results."""

from collections.abc import Callable, Iterable

from django.db.models import Count, Max
from msgspec import Struct, field

from admissions.models import Plan, Run, Site, Statement
from admissions.runs.rankings import rankings_to_show
from admissions.seats.intake import Intake
from admissions.seats.loading import load_every_intake
from admissions.storage.memos import remembered

DECIMALS = 4


class DepartmentRow(Struct, frozen=True):
    """A row that is about one of our departments' lists. `pool` is empty for the regular one."""

    department_id: int = field(name="id")
    department_name: str = field(name="department")
    pool: str


def state_of_reports(year: int) -> tuple[object, ...]:
    """Changes with the data, a plan or what was said."""
    plans = Plan.objects.filter(year=year).aggregate(count=Count("id"), newest=Max("saved_at"))
    return Site.get().revision, plans["count"], plans["newest"], Statement.objects.filter(year=year).count()


def remembered_report[AnyRow: Struct](
    year: int, run: Run | None, row: type[AnyRow], work: Callable[[int, list[Intake]], list[AnyRow]]
) -> list[AnyRow]:
    """The rows that `work` makes of the year's intakes, kept until `state_of_reports` changes."""
    return remembered(
        f"{row.__name__} of run {run.id}" if run else f"{row.__name__} of {year}",
        state_of_reports(year),
        lambda: work(year, load_every_intake(year, run, rankings_to_show(run) if run else [])),
        list[row],  # type: ignore[valid-type]
    )


def regular_and_extra[Row: DepartmentRow](rows: Iterable[Row]) -> tuple[list[Row], list[Row]]:
    """Extra-quota seats are never added to the regular ones."""
    rows = list(rows)
    return [row for row in rows if not row.pool], [row for row in rows if row.pool]
