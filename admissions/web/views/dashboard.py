"""The office's three reports on a year's run: seats, calls and results. With an `extension`, each is a download."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from admissions.accounts import access, audit
from admissions.models import Run, Year
from admissions.runs.staleness import is_stale
from admissions.seats.calls import calls_of
from admissions.seats.outlook import RISK_WORTH_A_WARNING, outlook_of, outlook_total
from admissions.seats.results import results_of, results_total
from admissions.web.charts.backtest import by_level
from admissions.web.charts.seats import against_fact
from admissions.web.downloads import download
from admissions.web.guards import Request, View, for_office
from admissions.web.tables.base import Table
from admissions.web.tables.seats import CallsTable, OutlookTable, ResultsTable
from admissions.web.wording import AUDIT_SUBJECTS, NOT_MERIT

CALLS_ON_A_PAGE = 100


def _on_the_years_run(report: Callable[[Request, Run, str], HttpResponse]) -> View:
    @for_office
    def view(request: Request, year: int, extension: str = "") -> HttpResponse:
        get_object_or_404(Year, year=year)
        if (run := access.run_to_show(request.user, year)) is None:
            messages.info(request, _("The forecast appears once this year has been ranked."))
            return redirect("year", year)
        return report(request, run, extension)

    return view


def _page(request: Request, run: Run, tab: str, table: Table, **context: Any) -> HttpResponse:
    audit.record(request.user.email, audit.Action.VIEWED, tab, year=run.year)
    frame = {"year": run.year, "tab": tab, "run": run, "stale": is_stale(run), "table": table}
    return render(request, f"overview/{tab}.html", frame | context)


def _download(request: Request, run: Run, tab: str, table: Table, extension: str) -> HttpResponse:
    title = str(AUDIT_SUBJECTS[tab])
    response = download(f"{title} {run.year}", extension, {title: table.as_sheet()}, NOT_MERIT)
    audit.record(request.user.email, audit.Action.DOWNLOADED, tab, year=run.year)
    return response


@_on_the_years_run
def seats(request: Request, run: Run, extension: str) -> HttpResponse:
    departments = outlook_of(run)
    table = OutlookTable(departments, year=run.year)
    if extension:
        return _download(request, run, "seats", table, extension)
    at_risk = sum(department.risk > RISK_WORTH_A_WARNING for department in departments)
    return _page(request, run, "seats", table, total=outlook_total(departments), at_risk=at_risk)


@_on_the_years_run
def calls(request: Request, run: Run, extension: str) -> HttpResponse:
    table = CallsTable(calls_of(run), year=run.year)
    if extension:
        return _download(request, run, "calls", table, extension)
    return _page(request, run, "calls", table.paged(request, CALLS_ON_A_PAGE))


@_on_the_years_run
def results(request: Request, run: Run, extension: str) -> HttpResponse:
    departments = results_of(run)
    table = ResultsTable(departments, year=run.year)
    if extension:
        return _download(request, run, "results", table, extension)
    if not departments:
        return _page(request, run, "results", table)
    total = results_total(departments)
    levels_chart = by_level({_("Accepted"): total.accepted_by_level, _("Enrolled"): total.enrolled_by_level})
    return _page(
        request, run, "results", table, total=total, fact_chart=against_fact(departments), levels_chart=levels_chart
    )
