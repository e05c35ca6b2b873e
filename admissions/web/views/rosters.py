"""Submitted lists: the office's answer, and the two documents that come of them."""

from collections import Counter
from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from admissions.accounts.audit import Action, facts_of_roster
from admissions.core.calendar import local_day
from admissions.models import Roster, Year
from admissions.reports.printouts import Section, to_printable_xlsx
from admissions.reports.rosters import lists_of, notice_of
from admissions.runs.scope import Scope
from admissions.seats import rosters
from admissions.seats.progress import progress_of
from admissions.web.cut_wording import in_short, list_name
from admissions.web.department import department_page
from admissions.web.downloads import workbook_download
from admissions.web.formatting import year_name
from admissions.web.forms import refusals_shown_on, status_of
from admissions.web.guards import Request, for_everyone, for_office
from admissions.web.queries import requested_scope
from admissions.web.tables.base import Table
from admissions.web.tables.plans import NoticeTable, ProgressTable, RosterTable

SIGNERS = (
    gettext_lazy("Prepared by"),
    gettext_lazy("Committee chair"),
    gettext_lazy("Admissions office"),
    gettext_lazy("Head of admissions"),
)


class AnswerForm(forms.Form):
    note = forms.CharField(
        label=gettext_lazy("Note to the committee"),
        required=False,
        max_length=rosters.LONGEST_NOTE,
        widget=forms.Textarea({"rows": 3, "data-keep": True}),
    )


def _requested(request: Request, department_id: int, year: int, roster_id: int) -> tuple[Scope, Roster]:
    scope = requested_scope(request, department_id, year)
    return scope, get_object_or_404(scope.rosters, id=roster_id)


@for_everyone
def roster(request: Request, department_id: int, year: int, roster_id: int) -> HttpResponse:
    return _review_page(request, *_requested(request, department_id, year, roster_id), AnswerForm())


def _review_page(request: Request, scope: Scope, roster: Roster, form: AnswerForm) -> HttpResponse:
    is_waiting = roster.state == Roster.State.SUBMITTED
    standing = rosters.lists_as_they_stand(scope, roster) if is_waiting else None
    said = roster.statement.forecasts.lists if roster.statement and not scope.withheld else ()
    forecasts = {each.pool: each for each in said} | {each.merit.pool: each.outlook for each in standing or ()}
    scope.record(Action.VIEWED, facts=facts_of_roster(roster))
    context = {
        "roster": roster,
        "form": form,
        "has_changed": is_waiting and standing is None,
        "lists": [(summary, forecasts.get(summary.pool)) for summary in roster.summaries.lists],
        "earlier": scope.rosters.exclude(id=roster.id),
    }
    response = department_page(request, "planner/roster.html", scope, "planner", **context)
    response.status_code = status_of(form)
    return response


@for_office
def answer(request: Request, department_id: int, year: int, roster_id: int) -> HttpResponse:
    scope, roster = _requested(request, department_id, year, roster_id)
    if request.method != "POST":  # after a change of language, or signing in again
        return redirect("roster", department_id, year, roster_id)
    form = AnswerForm(request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            _act(request, scope, roster, form.cleaned_data["note"])
            return redirect("roster", department_id, year, roster_id)
    roster.refresh_from_db()
    return _review_page(request, scope, roster, form)


def _act(request: Request, scope: Scope, roster: Roster, note: str) -> None:
    if "approve" in request.POST:
        rosters.approve(scope, roster)
        messages.success(request, _("Approved. Every applicant's decision has been written."))
    elif "return" in request.POST:
        rosters.send_back(scope, roster, note)
    elif "reopen" in request.POST:
        rosters.reopen(scope, roster, note)


@for_everyone
def signed_list(
    request: Request, department_id: int, year: int, roster_id: int, workbook: bool = False
) -> HttpResponse:
    scope, roster = _requested(request, department_id, year, roster_id)
    sections = [(f"{list_name(each.pool)} · {in_short(each)}", RosterTable(each.rows)) for each in lists_of(roster)]
    lines = [_state_line(roster), roster.get_basis_display()]
    return _document(request, scope, roster, _("Admission roster"), lines, sections, list(map(str, SIGNERS)), workbook)


def _state_line(roster: Roster) -> str:
    if roster.state != Roster.State.APPROVED or roster.answered_at is None:
        return _("Draft, not approved")
    return _("Approved by %(name)s on %(date)s") % {"name": roster.answered_by, "date": local_day(roster.answered_at)}


@for_everyone
def notice(request: Request, department_id: int, year: int, roster_id: int, workbook: bool = False) -> HttpResponse:
    scope, roster = _requested(request, department_id, year, roster_id)
    sections = [(list_name(each.pool), NoticeTable(each.rows)) for each in notice_of(roster)]
    return _document(request, scope, roster, _("Public list"), [], sections, [], workbook)


def _document(
    request: Request,
    scope: Scope,
    roster: Roster,
    kind: str,
    lines: list[str],
    sections: Sequence[tuple[str, Table]],
    signers: list[str],
    workbook: bool,
) -> HttpResponse:
    department = scope.department
    title = f"{department.institution.name} {year_name(scope.year)} {department.name} {kind}"
    scope.record(Action.DOWNLOADED if workbook else Action.VIEWED, facts=facts_of_roster(roster))
    if workbook:
        tables = [Section(heading, table.as_sheet()) for heading, table in sections]
        return workbook_download(title, to_printable_xlsx([title, *lines], tables, signers))
    context = {"roster": roster, "title": title, "lines": lines, "sections": sections, "signers": signers}
    return render(request, "planner/document.html", context)


@for_office
def progress(request: Request, year: int) -> HttpResponse:
    get_object_or_404(Year, year=year)
    rows = progress_of(year)
    stages = Counter(row.stage for row in rows)
    context = {
        "year": year,
        "tab": "committees",
        "table": ProgressTable(rows, year=year),
        "waiting": stages["submitted"],
        "done": stages["approved"] + stages["loaded"],
        "not_submitted": len(rows) - stages["submitted"] - stages["approved"] - stages["loaded"],
    }
    return render(request, "overview/committees.html", context)
