"""The rivals of the university or of one department. With an `extension`, each is a download."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.calendar import local_year
from admissions.models import Department, Year
from admissions.reports.rivals import RivalsReport, rivals_report
from admissions.reports.waitlists import department_waitlists
from admissions.web.charts import rivals as charts
from admissions.web.department import department_page
from admissions.web.downloads import download
from admissions.web.guards import Request, for_everyone, for_office
from admissions.web.queries import requested_scope
from admissions.web.tables.rivals import RivalsTable, RivalYearsTable
from admissions.web.tables.waitlists import WaitlistsTable

MOST_ROWS = 30


@for_office
def of_university(request: Request, year: int, extension: str = "") -> HttpResponse:
    get_object_or_404(Year, year=year)
    report = rivals_report(year)
    if extension:
        return _download(request, report, year, None, extension)
    return render(request, "overview/rivals.html", {"tab": "rivals", "year": year, **_context(report)})


@for_everyone
def of_department(request: Request, department_id: int, year: int, extension: str = "") -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    report = rivals_report(year, scope.department.id)
    if extension:
        return _download(request, report, year, scope.department, extension)
    waitlists = department_waitlists(scope)
    depths = {"depth": waitlists.own, "depths_table": WaitlistsTable(waitlists.rivals)}
    return department_page(request, "department/rivals.html", scope, "rivals", year=year, **depths, **_context(report))


def _context(report: RivalsReport | None) -> dict[str, object]:
    if report is None:
        return {}
    return {
        "report": report,
        "table": RivalsTable(report.rivals[:MOST_ROWS], exclude=() if report.contest_years else RivalsTable.CONTESTS),
        "shared_chart": charts.shared(report.rivals),
        "shared_trend_chart": charts.shared_over_years(report.years),
        "wins_chart": charts.wins(report.rivals),
        "losses_chart": charts.losses(report.rivals) if any(rival.went_there for rival in report.rivals) else None,
        "wins_trend_chart": charts.wins_over_years(report.years),
    }


def _download(
    request: Request, report: RivalsReport | None, year: int, department: Department | None, extension: str
) -> HttpResponse:
    if report is None:
        raise Http404
    sheets = {_("Rivals"): RivalsTable(report.rivals).as_sheet(), _("Years"): RivalYearsTable(report.years).as_sheet()}
    response = download(f"{_('Rivals')} {local_year(year)}", extension, sheets)
    audit.record(request.user.email, audit.Action.DOWNLOADED, "rivals", year=year, department=department)
    return response
