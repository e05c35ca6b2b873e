"""The office's Seats and Results."""

from typing import Any

from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from admissions.core.calendar import local_day
from admissions.seats.dashboard import DepartmentRow
from admissions.seats.outlook import DepartmentOutlook
from admissions.seats.results import DatedForecast
from admissions.web import formatting
from admissions.web.tables.base import (
    ChanceColumn,
    Column,
    LabelColumn,
    NumberColumn,
    RangeColumn,
    Table,
    TimeColumn,
    link_to_department,
)
from admissions.web.wording import BASES
from modeling.results import LevelCounts


class ListColumn(Column):
    """The department, with the extra quota if the row is about one."""

    css = "unit"

    def __init__(self, view: str) -> None:
        super().__init__(_("Department"), "department_name", link=link_to_department(view))

    def render(self, value: str, record: DepartmentRow) -> str:
        return self.value(value, record)

    def value(self, value: str, record: DepartmentRow) -> str:
        return f"{value} {record.pool}".strip()


class SeatsTable(Table):
    """Of DepartmentOutlook."""

    year: int

    department = ListColumn("planner")
    quota = NumberColumn(_("Quota"))
    quota_assumed = Column(_("Quota assumed"), visible=False)

    def render_quota(self, value: int, record: DepartmentOutlook) -> str:
        if not record.quota_assumed:
            return formatting.fixed(value)
        quotas_page = reverse("quotas", args=[self.year])
        if not value:
            return format_html('<a href="{}">{}</a>', quotas_page, _("No quota"))
        return format_html('<a class="tag waitlisted" href="{}">{}</a> {}', quotas_page, _("Assumed"), value)


class OutlookTable(SeatsTable):
    risk = ChanceColumn(_("Risk of a shortfall"), css="wide risk")
    seats = RangeColumn(_("Seats expected to fill"))
    offers = NumberColumn(_("Offers"))
    basis = LabelColumn(_("Based on"), labels=BASES)
    low = NumberColumn(_("Low end of the range"), visible=False)
    high = NumberColumn(_("High end of the range"), visible=False)
    shortfall = NumberColumn(_("Expected shortfall"), visible=False)

    export_sequence = (
        *("department", "basis", "quota", "offers", "seats", "low", "high"),
        *("risk", "shortfall", "quota_assumed"),
    )

    class Meta:
        sequence = ("department", "risk", "...")

    def render_basis(self, value: str, record: DepartmentOutlook) -> str:
        return formatting.tag(BASES[value])


class FilledTable(SeatsTable):
    """The same after the outcome."""

    seats = NumberColumn(_("Placed"))
    shortfall = NumberColumn(_("Empty seats"))

    export_sequence = ("department", "quota", "seats", "shortfall", "quota_assumed")


class ByLevelColumn(Column):
    css = "line"

    def render(self, value: LevelCounts, record: Any) -> str:
        return " · ".join(map(str, value)) or formatting.NOTHING

    def value(self, value: LevelCounts, record: Any) -> str:
        return " / ".join(map(str, value))


class ForecastsColumn(Column):
    """Every dated forecast, a line each."""

    def render(self, value: tuple[DatedForecast, ...], record: Any) -> str:
        lines = ((each.expected, each.low, each.high, timezone.localtime(each.made_at)) for each in value)
        markup = '<span class="line">{} <span class="muted small">({}–{}) {}</span></span>'
        shown = ((formatting.fixed(expected), low, high, f"{day:%m-%d}") for expected, low, high, day in lines)
        return format_html_join("", markup, shown) or formatting.NOTHING

    def value(self, value: tuple[DatedForecast, ...], record: Any) -> str:
        return "; ".join(f"{local_day(each.made_at)}: {each.expected:.1f} ({each.low}–{each.high})" for each in value)


class ResultsTable(Table):
    year: int

    department = ListColumn("ranking")
    quota = NumberColumn(_("Quota"))
    forecasts = ForecastsColumn(_("What we said"))
    placed = NumberColumn(_("Placed"))
    empty = NumberColumn(_("Empty seats"))
    gave_up = NumberColumn(_("Gave up"))
    registered = NumberColumn(_("Registered"))
    accepted_by_level = ByLevelColumn(_("Accepted at levels 1 to 5"))
    accepted_mp = NumberColumn("MP", export_label=_("MP of the accepted"), decimals=2)
    enrolled_by_level = ByLevelColumn(_("Enrolled at levels 1 to 5"))
    enrolled_mp = NumberColumn("MP", export_label=_("MP of the enrolled"), decimals=2)
    offers = NumberColumn(_("Offered a seat"), visible=False)
    expected = NumberColumn(_("Forecast"), visible=False)
    low = NumberColumn(_("Low end of the range"), visible=False)
    high = NumberColumn(_("High end of the range"), visible=False)

    export_sequence = (
        *("department", "quota", "offers", "expected", "low", "high", "placed"),
        *("accepted_by_level", "enrolled_by_level", "accepted_mp", "enrolled_mp"),
        *("empty", "gave_up", "registered", "forecasts"),
    )


class StatementsTable(Table):
    made_at = TimeColumn(_("Published"))
    expected = NumberColumn(_("Seats expected to fill"), export_decimals=1)
    placed = NumberColumn(_("Placed"))
    inside_range = NumberColumn(_("Departments inside their range"))
    departments = NumberColumn(_("Departments"))

    export_sequence = ("made_at", "expected", "placed", "inside_range", "departments")
