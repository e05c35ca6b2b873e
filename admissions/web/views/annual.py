"""The year's report, as a page for one unit or as a workbook of all."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.calendar import local_year
from admissions.models import Year
from admissions.reports.annual.units import UNIVERSITY, AnnualReport
from admissions.web.annual_wording import opening_sentences, unit_name
from admissions.web.annual_workbook import annual_sheets
from admissions.web.charts import annual as charts
from admissions.web.downloads import download
from admissions.web.guards import Request, for_office
from admissions.web.tables import annual as tables


@for_office
def report(request: Request, year: int) -> HttpResponse:
    get_object_or_404(Year, year=year)
    annual = AnnualReport(year)
    frame = {"year": year, "tab": "report"}
    if not annual.units:
        return render(request, "overview/report.html", frame)
    if (shown := annual.of_unit(request.GET.get("unit", UNIVERSITY))) is None:
        raise Http404
    audit.record(request.user.email, audit.Action.VIEWED, "report", year=year)
    lines = {
        "funnel": tables.figure_lines(shown, tables.FUNNEL),
        "seats": tables.figure_lines(shown, tables.SEATS),
        "losses": tables.loss_lines(shown),
        "high_schools": tables.origin_lines(shown, "high_schools"),
        "counties": tables.origin_lines(shown, "counties"),
    }
    context = {
        "report": shown,
        "title": unit_name(shown.unit),
        "units": [(unit, unit_name(unit)) for unit in annual.units],
        "sentences": opening_sentences(shown),
        "tables": {name: tables.OverYearsTable(each, shown) for name, each in lines.items()},
        "parts_table": tables.PartsTable(shown.parts),
        "funnel_chart": charts.funnel(shown),
        "filled_chart": charts.filled_share(shown),
    }
    return render(request, "overview/report.html", frame | context)


@for_office
def workbook(request: Request, year: int) -> HttpResponse:
    get_object_or_404(Year, year=year)
    if not (reports := AnnualReport(year).of_every_unit()):
        raise Http404
    audit.record(request.user.email, audit.Action.DOWNLOADED, "report", year=year)
    return download(f"{_('Annual report')} {local_year(year)}", "xlsx", annual_sheets(reports))
