"""The year's report as a workbook: what the page says, for every unit, in plain tables."""

from collections.abc import Callable, Sequence

import pandas as pd
from django.utils.translation import gettext as _

from admissions.core.calendar import local_year
from admissions.reports.annual.people import Origin
from admissions.reports.annual.units import Unit, UnitReport
from admissions.web.annual_wording import opening_sentences, unit_name
from admissions.web.tables.annual import FUNNEL, SEATS, Line, loss_lines, origin_lines

SHARE_DECIMALS = 4


def annual_sheets(reports: Sequence[UnitReport]) -> dict[str, pd.DataFrame]:
    """The first report is the university's."""
    origin_columns = [_("Applicants"), _("Placed")]
    return {
        _("Summary"): pd.DataFrame({unit_name(reports[0].unit): opening_sentences(reports[0])}),
        _("Funnel and seats"): _figures_sheet(reports),
        _("Where those we lost went"): _lines_sheet(reports, loss_lines, [_("Rival"), _("People lost")]),
        _("High schools"): _lines_sheet(
            reports, lambda report: origin_lines(report, "high_schools"), [_("High school"), *origin_columns]
        ),
        _("Counties"): _lines_sheet(
            reports, lambda report: origin_lines(report, "counties"), [_("City or county"), *origin_columns]
        ),
    }


def _where(unit: Unit, year: int) -> tuple[str, str, int]:
    """The college, the department and the year."""
    whole = _("All")
    college = whole if unit.kind == "university" else unit.college or _("No college")
    return college, unit.name if unit.kind == "department" else whole, local_year(year)


def _frame(rows: list[tuple], columns: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=[_("College"), _("Department"), _("Year"), *columns], dtype=object)
    return table.where(table.notna(), _("Unknown"))


def _figures_sheet(reports: Sequence[UnitReport]) -> pd.DataFrame:
    labels, rows = FUNNEL | SEATS, []
    for report in reports:
        for each in report.years:
            values = {name: getattr(each.figures, name) for name in labels}
            values["filled_share"] = values["filled_share"] and round(values["filled_share"], SHARE_DECIMALS)
            if report.unit.kind != "department":
                values["depth"] = ""
            rows.append((*_where(report.unit, each.year), *values.values()))
    return _frame(rows, list(map(str, labels.values())))


def _lines_sheet(
    reports: Sequence[UnitReport], lines_of: Callable[[UnitReport], list[Line]], columns: list[str]
) -> pd.DataFrame:
    """A year that does not tell has one row that says so."""
    rows = []
    for report in reports:
        lines = lines_of(report)
        labels = [str(line.label) for line in lines]
        for index, each in enumerate(report.years):
            where, values = _where(report.unit, each.year), [line.values[index] for line in lines]
            if None in values or (not lines and each.figures.screened):
                rows.append((*where, *[None] * len(columns)))
            else:
                cells = [
                    (value.applicants, value.placed) if isinstance(value, Origin) else (value,) for value in values
                ]
                rows += [(*where, label, *its_cells) for label, its_cells in zip(labels, cells, strict=True)]
    return _frame(rows, columns)
