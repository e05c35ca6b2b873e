"""The seat planner."""

from collections.abc import Iterable

import pandas as pd
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from admissions.accounts import audit
from admissions.accounts.audit import Action
from admissions.core.errors import Refused
from admissions.models import Plan
from admissions.reports.exports import export_plan
from admissions.seats import orders
from admissions.seats.drafts import Draft
from admissions.seats.planner import PlanAnswer, Planner, differences
from admissions.web.charts.seats import fill_curves
from admissions.web.department import department_page
from admissions.web.downloads import download, fit_to_upload
from admissions.web.guards import Request, for_everyone
from admissions.web.queries import integer_param, requested_scope
from admissions.web.tables.seats import PlanTable
from admissions.web.wording import NOT_MERIT

ROWS_AT_FIRST = 500  # of a longer list, since the answer is written again at every keystroke


class PlanForm(forms.Form):
    order = forms.CharField(
        label=gettext_lazy("Order of merit"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 14, "spellcheck": "false", "wrap": "off"}),
    )
    accepted = forms.IntegerField(label=gettext_lazy("Accepted"), min_value=0, max_value=orders.MOST_ROWS)
    waitlisted = forms.IntegerField(label=gettext_lazy("Wait list length"), min_value=0, max_value=orders.MOST_ROWS)
    certainty = forms.IntegerField(label=gettext_lazy("Certainty, in percent"), min_value=1, max_value=99)
    name = forms.CharField(label=gettext_lazy("Name of the plan"), max_length=100, required=False)
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def draft(self, planner: Planner) -> Draft:
        if not self.is_valid():
            raise Refused("\n".join(f"{self[name].label}: {errors[0]}" for name, errors in self.errors.items()))
        data = self.cleaned_data
        order = orders.read_order(orders.pasted_rows(data["order"]), list(planner.names))
        return Draft(order, data["accepted"], data["waitlisted"], data["certainty"])


@for_everyone
def planner(request: Request, department_id: int, year: int, plan_id: int | None = None) -> HttpResponse:
    planner = Planner(requested_scope(request, department_id, year))
    plan = get_object_or_404(planner.scope.plans, id=plan_id) if plan_id else None
    if request.method == "POST":
        return _answer_form(request, planner, plan)
    draft = planner.saved_draft(plan) if plan else planner.starting_draft()
    initial = vars(draft) | {"order": _as_lines(planner, draft.order)}
    if plan:
        initial |= {"name": plan.name, "version": plan.version}
    return _page(request, planner, plan, PlanForm(initial=initial), _answer_context(planner, draft))


def _answer_form(request: Request, planner: Planner, plan: Plan | None) -> HttpResponse:
    """Save if asked to. Otherwise, or if that is refused, show what the draft would fill."""
    form = _submitted_form(request, planner)
    context: dict[str, object] = {}
    try:
        draft = form.draft(planner)
        context = _answer_context(planner, draft, whole_list="whole_list" in request.POST)
        if "save" in request.POST and not request.FILES:
            return _save(request, planner, form, draft, plan if request.POST["save"] == "same" else None)
    except Refused as refusal:
        context["problem"] = str(refusal)
    if request.htmx:
        return render(request, "planner/answer.html", {"scope": planner.scope, **context})
    return _page(request, planner, plan, form, context)


def _submitted_form(request: Request, planner: Planner) -> PlanForm:
    """The form as it was sent, with the order replaced by an uploaded file's."""
    data = request.POST.copy()
    if file := request.FILES.get("file"):
        try:
            data["order"] = _as_lines(planner, orders.read_order(orders.file_rows(file), list(planner.names)))
        except Refused as refusal:
            messages.error(request, f"{file.name}: {refusal}")
    return PlanForm(data)


def _save(request: Request, planner: Planner, form: PlanForm, draft: Draft, plan: Plan | None) -> HttpResponse:
    scope = planner.scope
    name = form.cleaned_data["name"] or _("Plan %(number)s") % {"number": scope.plans.count() + 1}
    saved = planner.save(draft, name, plan, form.cleaned_data["version"])
    messages.success(request, _("The plan has been saved."))
    return redirect("plan", scope.department.id, scope.year, saved.id)


def _as_lines(planner: Planner, numbers: Iterable[str]) -> str:
    return "".join(f"{number}\t{planner.names[number]}\n" for number in numbers)


def _answer_context(planner: Planner, draft: Draft, whole_list: bool = False) -> dict[str, object]:
    answer = planner.answer(draft)
    shown = draft.list_end if whole_list else min(draft.list_end, ROWS_AT_FIRST)
    hidden = () if answer.forecast else PlanTable.MODEL_OUTPUTS
    return {
        "forecast": answer.forecast,
        "table": PlanTable(answer.rows[:shown], exclude=hidden, shows_probabilities=not hidden),
        "not_shown": draft.list_end - shown,
        "ordered": len(draft.order),
        "unordered": len(planner.names) - len(draft.order),
        "curve": fill_curves({"": answer.forecast}) if answer.forecast else None,
    }


def _page(
    request: Request, planner: Planner, plan: Plan | None, form: PlanForm, answer: dict[str, object]
) -> HttpResponse:
    scope = planner.scope
    scope.record(Action.VIEWED, "planner")
    roster = _as_lines(planner, planner.names)
    return department_page(
        request,
        "planner/planner.html",
        scope,
        "planner",
        plan=plan,
        plans=scope.plans,
        form=form,
        roster=roster,
        **answer,
    )


@require_POST
@for_everyone
def delete(request: Request, department_id: int, year: int, plan_id: int) -> HttpResponse:
    planner = Planner(requested_scope(request, department_id, year))
    planner.delete(get_object_or_404(planner.scope.plans, id=plan_id))
    messages.success(request, _("The plan has been deleted."))
    return redirect("planner", department_id, year)


def _saved_answer(planner: Planner, plan_id: int | None) -> tuple[Plan, PlanAnswer]:
    plan = get_object_or_404(planner.scope.plans, id=plan_id)
    return plan, planner.answer(planner.saved_draft(plan))


@for_everyone
def plan_download(request: Request, department_id: int, year: int, plan_id: int, extension: str) -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    plan, answer = _saved_answer(Planner(scope), plan_id)
    sheet = fit_to_upload(export_plan(scope.department, year, answer))
    response = download(f"{scope.department.name} {year} #{plan.id}", extension, {_("Plan"): sheet})
    scope.record(Action.DOWNLOADED, facts=audit.facts_of_plan(plan))
    return response


@for_everyone
def forecast_download(request: Request, department_id: int, year: int, plan_id: int) -> HttpResponse:
    """Apart from the plan itself, which must stay fit to import."""
    scope = requested_scope(request, department_id, year)
    plan, answer = _saved_answer(Planner(scope), plan_id)
    curve = answer.forecast.curve if answer.forecast else ()
    by_length = pd.DataFrame({_("Wait list length"): range(len(curve)), _("Chance of filling the quota"): curve})
    sheets = {_("Plan"): PlanTable(answer.rows).as_sheet(), _("Wait list length"): by_length}
    scope.record(Action.DOWNLOADED, facts=audit.facts_of_plan(plan))
    return download(f"{scope.department.name} {year} #{plan.id}", "xlsx", sheets, NOT_MERIT)


@for_everyone
def compare(request: Request, department_id: int, year: int) -> HttpResponse:
    planner = Planner(requested_scope(request, department_id, year))
    compared = [_saved_answer(planner, integer_param(request, name)) for name in ("a", "b")]
    forecasts = {f"{plan.name} #{plan.id}": answer.forecast for plan, answer in compared if answer.forecast}
    planner.scope.record(Action.VIEWED, "planner")
    return department_page(
        request,
        "planner/compare.html",
        planner.scope,
        "planner",
        compared=compared,
        differences=differences(*(answer for _plan, answer in compared)),
        curve=fill_curves(forecasts) if forecasts else None,
    )
