"""The seat planner: one picture, one decision."""

from collections import defaultdict

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec.structs import replace

from admissions.accounts.audit import Action
from admissions.core.errors import Refused
from admissions.models import Plan, Roster
from admissions.models.plans import Cut, OrderBasis
from admissions.runs.scope import Scope
from admissions.seats import plans, rosters
from admissions.seats.cutting import CutList, settled_draft
from admissions.seats.planner import Planner
from admissions.web import cut_wording, drafts
from admissions.web.charts.seats import cutoff_picture
from admissions.web.department import department_page
from admissions.web.guards import Request, for_everyone
from admissions.web.queries import integer_param, requested_scope
from admissions.web.tables.plans import CutTable


@for_everyone
def planner(request: Request, department_id: int, year: int, plan_id: int | None = None) -> HttpResponse:
    planner = Planner(requested_scope(request, department_id, year))
    sent = request.POST if request.method == "POST" else request.GET
    if plan_id:
        plan = _plan_being_edited(planner.scope, plan_id, sent)
    else:
        plan = None if "new" in sent or drafts.has_draft(sent) else _plan_to_go_on_with(planner)
    lists, problem = planner.lists(plan), ""
    try:
        if drafts.has_draft(sent):
            lists = planner.lists(plan, drafts.read_draft(sent))
            if request.method == "POST":
                return _save(request, planner, plan)
    except Refused as refusal:
        problem = str(refusal)
    is_refused = bool(problem)
    if plan and not problem and integer_param(request, "version") not in (None, plan.version):
        problem = str(plans.SavedMeanwhile(plan))
    context: dict[str, object] = {
        "plan": plan,
        "problem": problem,
        "is_refused": is_refused,
        "standing": planner.standing(plan),
    }
    if lists:
        context |= _answer_context(request, sent, planner, plan, lists)
    if request.htmx and lists:
        return render(request, "planner/update.html", context | {"scope": planner.scope})
    return _page(request, planner, plan, context)


def _plan_being_edited(scope: Scope, plan_id: int, sent: QueryDict) -> Plan | None:
    """If a colleague has deleted it meanwhile, the unsaved work goes on as a new plan."""
    if drafts.has_draft(sent) and not Plan.objects.filter(id=plan_id).exists():
        return None
    return get_object_or_404(scope.plans, id=plan_id)


def _plan_to_go_on_with(planner: Planner) -> Plan | None:
    """The newest, unless scores have been loaded or removed since."""
    newest = planner.scope.plans.first()
    return newest if newest and planner.standing(newest).has_scores == (newest.basis == OrderBasis.SCORES) else None


def _save(request: Request, planner: Planner, plan: Plan | None) -> HttpResponse:
    scope, action = planner.scope, request.POST.get("save")
    draft, (name, version) = drafts.read_draft(request.POST), drafts.read_name_and_version(request.POST)
    with transaction.atomic():
        if plan is None or action == "new":
            saved = plans.save(scope, draft, name, source=_version_opened(plan, version))
        elif name == plan.name and settled_draft(planner.lists(plan, draft)) == plan.draft:
            saved = plans.as_opened(plan, version)
        else:
            saved = plans.change(scope, plan, version, draft, name)
        if action == "submit":
            roster = rosters.submit(scope, saved, saved.version, "reject_unplaced" in request.POST)
            messages.success(request, _("The list has been submitted to the office."))
            return redirect("roster", scope.department.id, scope.year, roster.id)
    messages.success(request, _("The plan has been saved."))
    return redirect("plan", scope.department.id, scope.year, saved.id)


def _version_opened(plan: Plan | None, version: int) -> Plan | None:
    return plan and (plan.versions.filter(version=version).first() or plan)


def _answer_context(
    request: Request, sent: QueryDict, planner: Planner, plan: Plan | None, lists: list[CutList]
) -> dict[str, object]:
    """All that changes as the line moves. One list is shown, and the others' cuts are carried along."""
    scope, draft = planner.scope, settled_draft(lists)
    shown_index = min(integer_param(request, "show") or 0, len(lists) - 1)
    shown, whole = lists[shown_index], bool(sent.get("whole"))
    carried = {
        "name": sent.get("name", plan.name if plan else ""),
        "version": (integer_param(request, "version") or plan.version) if plan else "",
        "run": sent.get("run", ""),
        "show": shown_index,
        "whole": int(whole) or "",
    }
    where = [scope.department.id, scope.year]
    address = reverse("plan", args=[*where, plan.id]) if plan else reverse("planner", args=where)

    def link(cut: Cut | None = None, **changes: object) -> str:
        cuts = tuple(cut if cut and cut.pool == each.pool else each for each in draft.cuts)
        return address + drafts.as_query(replace(draft, cuts=cuts), **carried | changes)

    said, drawn = shown.outlook, f"{shown.last_seat} {shown.seats} {shown.certainty}"
    context = {
        "address": address,
        "carried": carried,
        "draft_query": drafts.as_query(draft, run=carried["run"]),
        "is_unsaved": plan is None or not plan.draft.cuts or draft != settled_draft(planner.lists(plan)),
        "lists": [(each, link(show=index)) for index, each in enumerate(lists)],
        "other_cuts": [drafts.fields_of(cut, index) for index, cut in enumerate(draft.cuts) if index != shown_index],
        "shown": shown,
        "cut": draft.cuts[shown_index],
        "longest_waitlist": len(shown.merit.candidates) - shown.last_seat,
        "warnings": cut_wording.warnings(shown),
        "table": CutTable(shown, whole),
        "left_out": _left_out_by_reason(shown),
        "whole_link": link(whole=int(not whole)),
        "unplaced": rosters.count_unplaced(lists),
        "drawn": drawn,
        "redraw": sent.get("drawn") != drawn or not request.htmx,
    }
    if said:
        context |= {"said": said, "cost": cut_wording.cost(said), "suggestion": cut_wording.suggestion(shown, said)}
        if said.shortest_waitlist is not None and shown.suggested_end != shown.list_end:
            context["suggestion_link"] = link(Cut(shown.merit.pool, shown.settled.accepted, said.shortest_waitlist))
        if context["redraw"]:
            context["picture"] = cutoff_picture(shown)
    return context


def _left_out_by_reason(shown: CutList) -> list[tuple[str, list[str]]]:
    people = defaultdict(list)
    for each in shown.merit.left_out:
        people[each.reason].append(f"{each.number} {each.name}")
    return list(people.items())


def _page(request: Request, planner: Planner, plan: Plan | None, context: dict[str, object]) -> HttpResponse:
    scope = planner.scope
    scope.record(Action.VIEWED, "planner")
    roster = scope.rosters.first()
    frame = {
        "plans": scope.plans,
        "versions": list(plan.versions) if plan else [],
        "roster": roster,
        "is_locked": roster is not None and roster.state == Roster.State.APPROVED,
    }
    return department_page(request, "planner/planner.html", scope, "planner", **frame, **context)
