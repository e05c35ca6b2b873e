"""Save, bring back and delete plans. Every saved version is kept, and a plan changes no decision."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from admissions.accounts import audit
from admissions.accounts.audit import Action
from admissions.core.calendar import local_minute
from admissions.core.errors import Refused
from admissions.imports.messages import Problem
from admissions.models import Applicant, Plan, PlanEntry, Roster, Site
from admissions.models.plans import Draft, Order
from admissions.runs.scope import Scope
from admissions.seats.cutting import cut_lists, settled_draft
from admissions.seats.orders import NotAnApplicant
from admissions.seats.planner import Planner
from admissions.storage.leftovers import delete_unused_applicants
from admissions.storage.plans import write_order


class NoOrder(Refused):
    def __init__(self) -> None:
        super().__init__(_("There is no order of merit yet. Load the score sheet first."))


class SavedMeanwhile(Refused):
    def __init__(self, plan: Plan) -> None:
        text = _(
            "%(author)s saved this plan at %(time)s, after you opened it. Save yours as a new plan, then compare the two."
        )
        super().__init__(text % {"author": plan.author, "time": local_minute(plan.saved_at)})


def lock_for_change(scope: Scope) -> None:
    """Within a transaction. Nobody is erased, and nothing is approved, between here and its end."""
    Site.lock()
    if Roster.is_locked(scope.department.id, scope.year):
        raise Refused(Problem("list_locked").text)


@transaction.atomic
def save(scope: Scope, draft: Draft, name: str, order: Order | None = None, source: Plan | None = None) -> Plan:
    """A new plan. Its order is the one given, else that of the `source`, else the one that is loaded."""
    lock_for_change(scope)
    return _store(scope, Plan(department=scope.department, year=scope.year), draft, name, order, source)


@transaction.atomic
def change(
    scope: Scope,
    plan: Plan,
    version: int,
    draft: Draft,
    name: str,
    order: Order | None = None,
    source: Plan | None = None,
) -> Plan:
    """The next version of `plan` as it was at `version`. Of two people who save from the same one, the second is refused."""
    lock_for_change(scope)
    plan = as_opened(plan, version)
    earlier = Plan.objects.get(id=plan.id)
    earlier.pk, earlier.version_of = None, plan
    earlier.save()
    plan.entries.update(plan=earlier)
    plan.version += 1
    return _store(scope, plan, draft, name, order, source or earlier)


def as_opened(plan: Plan, version: int) -> Plan:
    """The plan as it is now, provided that it is still at that version."""
    if (current := Plan.objects.filter(id=plan.id).first()) is None:
        raise Refused(_("This plan has been deleted. Save yours as a new plan."))
    if current.version != version:
        raise SavedMeanwhile(current)
    return current


def bring_back(scope: Scope, plan: Plan, version: int, earlier: Plan) -> Plan:
    return change(scope, plan, version, earlier.draft, earlier.name, source=earlier)


def _store(scope: Scope, plan: Plan, draft: Draft, name: str, order: Order | None, source: Plan | None) -> Plan:
    planner = Planner(scope)
    if order:
        _check_order(planner, order)
    elif (order := planner.order(source)) is None:
        raise NoOrder
    plan.name, plan.author, plan.saved_at = name, str(scope.user), timezone.now()
    plan.by_committee, plan.basis = not scope.user.is_office, order.basis
    plan.draft = settled_draft(cut_lists(planner.lists_in(order), draft))
    plan.save()
    write_order(plan, order)
    scope.record(Action.PLANNED, facts=audit.facts_of_plan(plan))
    return plan


def _check_order(planner: Planner, order: Order) -> None:
    regular, ordered = planner.intakes[0], order.of_pool("")
    if gone := [number for number in ordered if number not in regular.numbers]:
        raise NotAnApplicant(gone[0])
    fewest = max(min(regular.seats() if regular.quota else 1, len(regular.numbers)), 1)
    if len(ordered) < fewest:
        raise Refused(_("Before you save, put more applicants in order: at least %(number)s.") % {"number": fewest})


@transaction.atomic
def delete(scope: Scope, plan: Plan) -> None:
    """With all of its versions."""
    Site.lock()
    if any(roster.is_live for roster in plan.rosters.all()):
        raise Refused(_("This plan has been submitted, and cannot be deleted."))
    scope.record(Action.DELETED, facts=audit.facts_of_plan(plan))
    plan.delete()
    delete_unused_applicants(scope.year)


def shorten_plans_by(applicant: Applicant) -> None:
    """For an applicant who is about to be deleted. Plans with an order of their own get shorter, so that nobody moves up."""
    for entry in PlanEntry.objects.filter(applicant=applicant):
        plan = Plan.objects.get(id=entry.plan_id)
        cut = plan.draft.cut_of(entry.pool)
        ahead = plan.entries.filter(pool=entry.pool, place__lt=entry.place).count()
        if cut.accepted is None or cut.waitlisted is None:
            continue
        if ahead < cut.accepted:
            shorter = replace(cut, accepted=cut.accepted - 1)
        else:
            shorter = replace(cut, waitlisted=cut.waitlisted - (ahead < cut.accepted + cut.waitlisted))
        plan.draft = replace(plan.draft, cuts=tuple(shorter if each == cut else each for each in plan.draft.cuts))
        plan.save(update_fields=["draft"])
