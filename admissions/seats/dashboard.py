"""What the office's three reports on a run share: the outlook, the calls and the results."""

from collections.abc import Callable
from typing import TypeVar

from django.db.models import Count, Max
from msgspec import Struct, field

from admissions.models import Plan, Run, Year
from admissions.runs.rankings import rankings_to_show
from admissions.seats.intake import Intake, load_intakes
from admissions.storage.memos import remembered

DECIMALS = 4


class DepartmentRow(Struct, frozen=True):
    """A row that is about one of our departments."""

    department_id: int = field(name="id")
    department_name: str = field(name="department")


Row = TypeVar("Row", bound=DepartmentRow)


def remembered_report(run: Run, row: type[Row], work: Callable[[Run, list[Intake]], list[Row]]) -> list[Row]:
    """The rows that `work` makes of the run's intakes, kept until the year's data or any of its plans changes."""
    plans = Plan.objects.filter(year=run.year).aggregate(count=Count("id"), newest=Max("saved_at"))
    made_from = Year.objects.get(year=run.year).revision, plans["count"], plans["newest"]
    return remembered(
        f"{row.__name__} of run {run.id}",
        made_from,
        lambda: work(run, load_intakes(run, rankings_to_show(run))),
        list[row],  # type: ignore[valid-type]
    )
