"""The office's Seats and Results, and the frame of a year's reports. With an `extension`, each is a download."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from admissions.accounts import access, audit
from admissions.core.calendar import local_year
from admissions.models import Run, Year
from admissions.runs.known import known_of
from admissions.runs.staleness import is_stale
from admissions.seats.dashboard import regular_and_extra
from admissions.seats.outlook import RISK_WORTH_A_WARNING, outlook_of, outlook_total
from admissions.seats.results import results_of, results_total
from admissions.web.charts.backtest import by_level
from admissions.web.charts.seats import against_fact
from admissions.web.downloads import download
from admissions.web.guards import Request, View, for_office
from admissions.web.tables.base import Table
from admissions.web.tables.seats import FilledTable, OutlookTable, ResultsTable, StatementsTable
from admissions.web.wording import AUDIT_SUBJECTS, NOT_MERIT

DEPARTMENTS_ON_A_PAGE = 100


def on_the_years_run(report: Callable[[Request, Run, str], HttpResponse]) -> View:
    @for_office
    def view(request: Request, year: int, extension: str = "") -> HttpResponse:
        get_object_or_404(Year, year=year)
        if (run := access.run_to_show(request.user, year)) is None:
            messages.info(request, _("The forecast appears once this year has been ranked."))
            return redirect("year", year)
        return report(request, run, extension)

    return view


def report_page(request: Request, year: int, run: Run | None, tab: str, table: Table, **context: Any) -> HttpResponse:
    is_over = known_of(year).is_over
    audit.record(request.user.email, audit.Action.VIEWED, tab, year=year)
    stale = run is not None and not is_over and is_stale(run)
    frame = {"year": year, "tab": tab, "run": run, "stale": stale, "is_over": is_over, "table": table}
    return render(request, f"overview/{tab}.html", frame | context)


def report_download(request: Request, year: int, tab: str, extension: str, table: Table, **more: Table) -> HttpResponse:
    """`more` are further sheets by their titles, for those that have rows."""
    title = str(AUDIT_SUBJECTS[tab])
    sheets: dict[str, pd.DataFrame] = {name: each.as_sheet() for name, each in more.items() if each.rows}
    response = download(f"{title} {local_year(year)}", extension, {title: table.as_sheet()} | sheets, NOT_MERIT)
    audit.record(request.user.email, audit.Action.DOWNLOADED, tab, year=year)
    return response


@on_the_years_run
def seats(request: Request, run: Run, extension: str) -> HttpResponse:
    departments, extra = regular_and_extra(outlook_of(run))
    table_class = FilledTable if known_of(run.year).is_over else OutlookTable
    table, extra_table = table_class(departments, year=run.year), table_class(extra, year=run.year)
    if extension:
        return report_download(request, run.year, "seats", extension, table, **{_("Extra quotas"): extra_table})
    at_risk = sum((department.risk or 0) > RISK_WORTH_A_WARNING for department in departments)
    return report_page(
        request,
        run.year,
        run,
        "seats",
        table.paged(request, DEPARTMENTS_ON_A_PAGE),
        extra_table=extra_table.paged(request, DEPARTMENTS_ON_A_PAGE, "extra"),
        total=outlook_total(departments),
        at_risk=at_risk,
    )


@for_office
def results(request: Request, year: int, extension: str = "") -> HttpResponse:
    get_object_or_404(Year, year=year)
    run = access.run_to_show(request.user, year)
    departments, extra = regular_and_extra(results_of(year, run))
    total = results_total(departments)
    table, extra_table = ResultsTable(departments, year=year), ResultsTable(extra, year=year)
    statements_table = StatementsTable(total.statements)
    if extension:
        more = {_("Extra quotas"): extra_table, _("What we said"): statements_table}
        return report_download(request, year, "results", extension, table, **more)
    if total.left_out == len(departments):
        return report_page(request, year, run, "results", table)
    levels = {_("Accepted"): total.accepted_by_level, _("Enrolled"): total.enrolled_by_level}
    return report_page(
        request,
        year,
        run,
        "results",
        table.paged(request, DEPARTMENTS_ON_A_PAGE),
        extra_table=extra_table.paged(request, DEPARTMENTS_ON_A_PAGE, "extra"),
        statements_table=statements_table,
        total=total,
        fact_chart=against_fact(departments) if total.statements else None,
        levels_chart=by_level(levels) if total.enrolled_by_level else None,
    )
