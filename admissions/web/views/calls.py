"""A committee's call list, and the office's view of all of them."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from admissions.accounts import access
from admissions.accounts.audit import Action
from admissions.core.errors import Refused
from admissions.models import CallNote, Year
from admissions.runs.known import known_of
from admissions.runs.scope import Scope
from admissions.seats.calls import notes
from admissions.seats.calls.ended import answer_outcomes
from admissions.seats.calls.sheets import YearCalls, call_sheet, sheet_stamp
from admissions.web.department import department_page
from admissions.web.guards import Request, for_everyone, for_office
from admissions.web.queries import integer_param, requested_page, requested_scope
from admissions.web.tables.calls import AnswerOutcomesTable, CallProgressTable, CallsTable, UnpaidTable
from admissions.web.views.dashboard import report_download, report_page

CALLS_ON_A_PAGE = 100


class BudgetForm(forms.Form):
    calls = forms.IntegerField(label=gettext_lazy("Calls that we can make"), min_value=1, max_value=notes.MOST_CALLS)


@for_everyone
def of_department(request: Request, department_id: int, year: int) -> HttpResponse:
    """An open page asks again every few seconds, with the `stamp` of what it shows."""
    scope = requested_scope(request, department_id, year)
    budget_form = BudgetForm(request.POST) if "calls" in request.POST else None
    if budget_form and budget_form.is_valid():
        notes.set_budget(scope, budget_form.cleaned_data["calls"])
        return redirect(request.path)
    if request.method == "POST" and not budget_form:
        return _answer_button(request, scope)
    if request.htmx:
        is_current = request.GET.get("stamp") == sheet_stamp(scope)
        return HttpResponse(status=204) if is_current else render(request, "calls/sheet.html", _sheet(request, scope))

    context = _sheet(request, scope)
    outcomes = [] if scope.withheld else answer_outcomes(year, scope.department)
    scope.record(Action.VIEWED, "calls")
    return department_page(
        request,
        "calls/department.html",
        tab="call-sheet",
        budget_form=budget_form or BudgetForm(initial={"calls": context["sheet"].budget}),
        outcomes_table=AnswerOutcomesTable(outcomes),
        **context,
    )


def _answer_button(request: Request, scope: Scope) -> HttpResponse:
    """A button is named for its answer and holds the applicant's id, or is `take_back` and holds the note's."""
    refusal = ""
    try:
        if (note_id := integer_param(request, "take_back")) is not None:
            notes.take_back(scope, note_id)
        for heard in CallNote.Heard.values:
            if (applicant_id := integer_param(request, heard)) is not None:
                notes.record(scope, applicant_id, heard)
    except Refused as refused:
        if not request.htmx:
            raise
        refusal = str(refused)
    if request.htmx:
        return render(request, "calls/sheet.html", _sheet(request, scope) | {"refusal": refusal})
    return redirect(request.get_full_path())


def _sheet(request: Request, scope: Scope) -> dict[str, Any]:
    stamp, sheet = sheet_stamp(scope), call_sheet(scope)  # in this order, so that no change is missed
    calls = sheet.calls + sheet.unpaid
    is_over = scope.applications.exists() and known_of(scope.year).is_settled(scope.department.id, "")
    return {
        "scope": scope,
        "sheet": sheet,
        "stamp": stamp,
        "page": requested_page(request, calls, CALLS_ON_A_PAGE),
        "called": sum(bool(call.notes) for call in calls),
        "is_over": is_over,
        "takes_notes": not (is_over or scope.withheld),
        "answers": dict(CallNote.Heard.choices),
    }


@for_office
def of_university(request: Request, year: int, extension: str = "") -> HttpResponse:
    get_object_or_404(Year, year=year)
    run = access.run_to_show(request.user, year)
    calls = YearCalls(year, run)
    table, unpaid_table = CallsTable(calls.about_offers, year=year), UnpaidTable(calls.about_payment, year=year)
    progress_table = CallProgressTable(calls.progress(), year=year)
    outcomes_table = AnswerOutcomesTable(answer_outcomes(year))
    if extension:
        more = {_("Not yet paid"): unpaid_table, _("Progress"): progress_table, _("Came true"): outcomes_table}
        return report_download(request, year, "calls", extension, table, **more)
    return report_page(
        request,
        year,
        run,
        "calls",
        table.paged(request, CALLS_ON_A_PAGE),
        unpaid_table=unpaid_table.paged(request, CALLS_ON_A_PAGE, "unpaid"),
        progress_table=progress_table.paged(request, CALLS_ON_A_PAGE, "progress"),
        outcomes_table=outcomes_table,
    )
