"""The seat planner."""

from typing import Any

import pandas as pd
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from admissions.accounts import access
from admissions.accounts.audit import Action
from admissions.core.errors import Refused
from admissions.models import Plan
from admissions.reports import tables
from admissions.seats import orders
from admissions.seats.plans import Draft, Planner
from admissions.web.base import NOT_MERIT, Request, department_page, download, for_everyone, number, scope_of
from admissions.web.charts.seats import fill_curves

SHOWN = ["number", "name", "decision", "position", "probability", "reached"]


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
        order = orders.read_order(orders.pasted_rows(data["order"]), planner.applicants["number"].tolist())
        return Draft(order, data["accepted"], data["waitlisted"], data["certainty"])


def _as_text(planner: Planner, order: list[str]) -> str:
    return "".join(f"{number}\t{name}\n" for number, name in planner.applicants["name"][order].items())


def _plan(request: Request, planner: Planner, plan_id: int | None) -> Plan:
    return get_object_or_404(
        access.plans(request.user), id=plan_id, department=planner.scope.department, year=planner.scope.year
    )


def _submitted(request: Request, planner: Planner) -> PlanForm:
    """The form as it was sent, with the order replaced by an uploaded file's."""
    data = request.POST.copy()
    if file := request.FILES.get("file"):
        try:
            rows = orders.file_rows(file)
            data["order"] = _as_text(planner, orders.read_order(rows, planner.applicants["number"].tolist()))
        except Refused as refusal:
            messages.error(request, f"{file.name}: {refusal}")
    return PlanForm(data)


def _answer(planner: Planner, draft: Draft) -> dict[str, Any]:
    answer = planner.answer(draft)
    return answer | {
        "rows": tables.records(answer["rows"][SHOWN][: draft.cuts[1]]),
        "ordered": len(draft.order),
        "unordered": len(planner.applicants) - len(draft.order),
        "curve": answer["forecast"] and fill_curves({"": answer["forecast"]}),
    }


@for_everyone
def planner(request: Request, department_id: int, year: int, plan_id: int | None = None) -> HttpResponse:
    scope = scope_of(request, department_id, year)
    planner = Planner(scope)
    plan = _plan(request, planner, plan_id) if plan_id else None
    context: dict[str, Any] = {"plan": plan, "scope": scope, "not_merit": NOT_MERIT}
    if request.method == "POST":
        form = _submitted(request, planner)
        try:
            draft = form.draft(planner)
            context |= _answer(planner, draft)
            if "save" in request.POST and not request.FILES:
                name = form.cleaned_data["name"] or _("Plan %(number)s") % {
                    "number": access.plans(request.user).filter(department=scope.department, year=year).count() + 1
                }
                saved = planner.save(
                    draft, name, plan if request.POST["save"] == "same" else None, form.cleaned_data["version"]
                )
                messages.success(request, _("The plan has been saved."))
                return redirect("plan", department_id, year, saved.id)
        except Refused as refusal:
            context["problem"] = str(refusal)
        if request.htmx:
            return render(request, "planner/answer.html", context)
    else:
        draft = planner.current(plan) if plan else planner.starting_draft()
        form = PlanForm(
            initial=vars(draft)
            | {"order": _as_text(planner, draft.order), "name": plan and plan.name, "version": plan and plan.version}
        )
        context |= _answer(planner, draft)
    scope.record(Action.VIEWED, "planner")
    plans = access.plans(request.user).filter(department=scope.department, year=year).order_by("-saved_at")
    roster = _as_text(planner, planner.applicants["number"].tolist())
    return department_page(
        request, "planner/planner.html", **context, tab="planner", form=form, plans=plans, roster=roster
    )


@for_everyone
def plan_download(request: Request, department_id: int, year: int, plan_id: int, extension: str) -> HttpResponse:
    planner = Planner(scope_of(request, department_id, year))
    plan = _plan(request, planner, plan_id)
    response = download(
        f"{planner.scope.department.name} {year} #{plan.id}",
        extension,
        {_("Plan"): planner.as_choices(planner.current(plan))},
    )
    planner.scope.record(Action.DOWNLOADED, f"#{plan.id}")
    return response


@for_everyone
def forecast_download(request: Request, department_id: int, year: int, plan_id: int) -> HttpResponse:
    """Apart from the plan itself, which must stay fit to import."""
    planner = Planner(scope_of(request, department_id, year))
    answer = planner.answer(planner.current(_plan(request, planner, plan_id)))
    curve = answer["forecast"]["curve"] if answer["forecast"] else []
    sheets = {
        _("Plan"): answer["rows"][SHOWN].rename(columns={"number": "applicant"}),
        _("Wait list length"): pd.DataFrame({"waitlist": range(len(curve)), "chance_full": curve}),
    }
    planner.scope.record(Action.DOWNLOADED, f"#{plan_id}")
    return download(f"{planner.scope.department.name} {year} #{plan_id}", "xlsx", sheets, str(NOT_MERIT))


@for_everyone
def compare(request: Request, department_id: int, year: int) -> HttpResponse:
    planner = Planner(scope_of(request, department_id, year))
    plans = [_plan(request, planner, number(request, name)) for name in "ab"]
    answers = [planner.answer(planner.current(plan)) for plan in plans]
    a, b = (answer["rows"][["number", "name", "decision", "position"]] for answer in answers)
    rows = a.merge(b, "outer", ["number", "name"], suffixes=("_a", "_b"))
    differs = (rows["decision_a"] != rows["decision_b"]) | (
        rows["position_a"].fillna(0) != rows["position_b"].fillna(0)
    )
    forecasts = {
        f"{plan.name} #{plan.id}": answer["forecast"]
        for plan, answer in zip(plans, answers, strict=True)
        if answer["forecast"]
    }
    planner.scope.record(Action.VIEWED, "planner")
    return department_page(
        request,
        "planner/compare.html",
        planner.scope,
        tab="planner",
        compared=[(plan, answer["forecast"]) for plan, answer in zip(plans, answers, strict=True)],
        rows=tables.records(rows[differs].sort_values(["decision_a", "position_a"])),
        curve=forecasts and fill_curves(forecasts),
    )
