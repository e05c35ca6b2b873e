"""Saved plans: their versions, downloads and comparison."""

import pandas as pd
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from admissions.accounts import audit
from admissions.accounts.audit import Action
from admissions.core.calendar import local_year
from admissions.models import Plan
from admissions.reports.exports import export_plan
from admissions.runs.scope import Scope
from admissions.seats import plans
from admissions.seats.cutting import CutList
from admissions.seats.planner import Planner, differences
from admissions.web import drafts
from admissions.web.charts.seats import fill_curves
from admissions.web.department import department_page
from admissions.web.downloads import download, fit_to_upload
from admissions.web.guards import Request, for_everyone
from admissions.web.queries import integer_param, requested_scope
from admissions.web.tables.plans import PlanTable
from admissions.web.wording import NOT_MERIT


@require_POST
@for_everyone
def delete(request: Request, department_id: int, year: int, plan_id: int) -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    plans.delete(scope, get_object_or_404(scope.plans, id=plan_id))
    messages.success(request, _("The plan has been deleted."))
    return redirect("planner", department_id, year)


@require_POST
@for_everyone
def bring_back(request: Request, department_id: int, year: int, plan_id: int, number: int) -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    plan = get_object_or_404(scope.plans, id=plan_id)
    earlier = get_object_or_404(plan.versions, version=number)
    plans.bring_back(scope, plan, integer_param(request, "version") or 0, earlier)
    messages.success(request, _("Version %(number)s is back, as the newest.") % {"number": number})
    return redirect("plan", department_id, year, plan_id)


def _downloaded_lists(request: Request, scope: Scope, plan_id: int) -> list[CutList]:
    """As the page showed them, with any changes that are not saved."""
    plan = get_object_or_404(scope.plans, id=plan_id)
    lists = Planner(scope).lists(plan, drafts.read_draft(request.GET) if drafts.has_draft(request.GET) else None)
    if not lists:
        raise plans.NoOrder
    scope.record(Action.DOWNLOADED, facts=audit.facts_of_plan(plan))
    return lists


@for_everyone
def decisions_download(request: Request, department_id: int, year: int, plan_id: int, extension: str) -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    sheet = fit_to_upload(export_plan(scope, _downloaded_lists(request, scope, plan_id)))
    return download(f"{scope.department.name} {local_year(year)} #{plan_id}", extension, {_("Plan"): sheet})


@for_everyone
def forecast_download(request: Request, department_id: int, year: int, plan_id: int) -> HttpResponse:
    """Apart from the plan itself, which must stay fit to import."""
    scope = requested_scope(request, department_id, year)
    lists = _downloaded_lists(request, scope, plan_id)
    rows = pd.concat(PlanTable(each.rows()).as_sheet().assign(**{_("Extra quota"): each.merit.pool}) for each in lists)
    steps = [each.step(end) for each in lists for end in each.ends if end >= each.last_seat]
    by_length = pd.DataFrame(
        [(step.waitlisted, step.chance_full, step.cutoff, step.pool) for step in steps],
        columns=[_("Wait list length"), _("Chance of filling the quota"), _("Cut-off score"), _("Extra quota")],
    )
    sheets = {_("Plan"): rows, _("Wait list length"): by_length}
    return download(f"{scope.department.name} {local_year(year)} #{plan_id}", "xlsx", sheets, NOT_MERIT)


@for_everyone
def compare(request: Request, department_id: int, year: int) -> HttpResponse:
    """Two plans, or two versions of one."""
    planner = Planner(requested_scope(request, department_id, year))
    of_department = Plan.objects.filter(department=planner.scope.department, year=year)
    chosen = [get_object_or_404(of_department, id=integer_param(request, name)) for name in ("a", "b")]
    compared = [(plan, planner.lists(plan)) for plan in chosen]
    forecasts = {f"{plan.title} #{plan.id}": said for plan, lists in compared if lists and (said := lists[0].outlook)}
    planner.scope.record(Action.VIEWED, "planner")
    return department_page(
        request,
        "planner/compare.html",
        planner.scope,
        "planner",
        compared=compared,
        differences=differences(*(lists for _plan, lists in compared)),
        curve=fill_curves(forecasts) if forecasts else None,
    )
