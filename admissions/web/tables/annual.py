"""The year's report. Whatever is not known says so, on the page and in the workbook."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.utils.functional import Promise
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from admissions.core.calendar import local_year
from admissions.reports.annual.people import Origin
from admissions.reports.annual.units import Part, UnitReport
from admissions.web import formatting
from admissions.web.annual_wording import unit_name
from admissions.web.tables.base import Column, Table

MOST_NAMED = 10
FUNNEL = {
    "screened": _("Passed the screening"),
    "paid": _("Paid"),
    "attended": _("Attended"),
    "listed": _("Accepted or wait-listed"),
    "offered": _("Offered a seat"),
    "placed": _("Placed"),
    "registered": _("Registered"),
}
SEATS = {
    "quota": _("Quota"),
    "filled_share": _("Share of seats filled"),
    "empty": _("Empty seats"),
    "gave_up": _("Gave up"),
    "flow_back": _("Seats that flow back"),
    "placed_extra": _("Placed on extra quotas"),
    "depth": _("Last position reached"),
}


class Line(NamedTuple):
    """A row with a value for each of the report's years: a count, a share, an Origin or None."""

    label: Promise | str
    values: Sequence[Any]


def in_words(value: Origin | float | None) -> str:
    if value is None:
        return format_html('<span class="muted small">{}</span>', gettext("Unknown"))
    if isinstance(value, Origin):
        return format_html("{}{}", in_words(value.placed), formatting.below(f"/ {formatting.fixed(value.applicants)}"))
    return formatting.percent(value, 1) if isinstance(value, float) else formatting.fixed(value)


class OneYearColumn(Column):
    css = "number"

    def __init__(self, year: int, index: int) -> None:
        super().__init__(str(local_year(year)), "values")
        self.index = index

    def render(self, value: Sequence[Any], record: Line) -> str:
        return in_words(value[self.index])


class OverYearsTable(Table):
    label = Column(_("Year"), heads_row=True)

    def __init__(self, lines: list[Line], report: UnitReport) -> None:
        columns = [(str(each.year), OneYearColumn(each.year, index)) for index, each in enumerate(report.years)]
        super().__init__(lines, extra_columns=columns)


def figure_lines(report: UnitReport, labels: Mapping[str, Any]) -> list[Line]:
    return [
        Line(label, [getattr(each.figures, name) for each in report.years])
        for name, label in labels.items()
        if name != "depth" or report.unit.kind == "department"
    ]


def loss_lines(report: UnitReport) -> list[Line]:
    return _largest([each.lost_to for each in report.years], int, _add_counts, unnamed=_("Nowhere that we know of"))


def origin_lines(report: UnitReport, field: str) -> list[Line]:
    """`field` is `high_schools` or `counties`."""
    by_year = [getattr(each, field) for each in report.years]
    return _largest(by_year, attrgetter("applicants"), _add_origins, unnamed=_("Not on record"))


def _add_counts(by_name: dict[str, int], names: set[str]) -> int:
    return sum(by_name[name] for name in names & by_name.keys())


def _add_origins(by_name: dict[str, Origin], names: set[str]) -> Origin:
    origins = [by_name[name] for name in names & by_name.keys()]
    knows_placed = next(iter(by_name.values())).placed is not None  # for all of a year's or for none
    placed = sum(each.placed or 0 for each in origins) if knows_placed else None
    return Origin(sum(each.applicants for each in origins), placed)


def _largest(
    by_year: list[dict[str, Any] | None],
    size: Callable[[Any], int],
    add: Callable[[dict[str, Any], set[str]], Any],
    unnamed: Promise,
) -> list[Line]:
    """The largest of the latest year that tells, then all others, and then those without a name."""
    latest = next((each for each in reversed(by_year) if each), None)
    if latest is None:
        return []
    names = sorted(filter(None, latest), key=lambda name: (-size(latest[name]), name))[:MOST_NAMED]
    others = {name for each in by_year for name in each or ()} - {"", *names}

    def line(label: Promise | str, among: set[str]) -> Line:
        return Line(label, [None if each is None else add(each, among) for each in by_year])

    lines = [line(name, {name}) for name in names]
    lines += [line(_("All others"), others)] if others else []
    lines += [line(unnamed, {""})] if any("" in each for each in by_year if each) else []
    return lines


class PartColumn(Column):
    """This year's figure, with last year's below it."""

    css = "number"

    def __init__(self, name: str) -> None:
        super().__init__((FUNNEL | SEATS)[name], "now")
        self.read = attrgetter(name)
        self.is_of_departments = name == "depth"

    def render(self, value: Any, record: Part) -> str:
        if self.is_of_departments and record.unit.kind != "department":
            return ""
        before = self.read(record.before) if record.before else None
        return format_html(
            "{}{}", in_words(self.read(value)), formatting.below(before is not None and in_words(before))
        )


class PartsTable(Table):
    name = Column(
        _("Department"), "unit", css="unit", link=lambda record, _table: f"?{urlencode({'unit': record.unit.key})}"
    )
    screened = PartColumn("screened")
    quota = PartColumn("quota")
    placed = PartColumn("placed")
    filled_share = PartColumn("filled_share")
    flow_back = PartColumn("flow_back")
    depth = PartColumn("depth")
    registered = PartColumn("registered")

    def row_class(self, record: Part) -> str:
        return "here" if record.unit.kind == "college" else ""

    def render_name(self, value: Any, record: Part) -> str:
        return unit_name(record.unit)
