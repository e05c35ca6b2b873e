"""Draft an order of merit, see what it would fill, and save it. A plan never touches the loaded decisions."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct, field
from msgspec.structs import asdict

from admissions.accounts import audit
from admissions.accounts.audit import Action
from admissions.core.errors import Refused
from admissions.models import Method, Plan, PlanEntry, Site
from admissions.runs.scope import Scope
from admissions.seats.drafts import Draft, drafts_of
from admissions.seats.intake import Intake
from admissions.seats.loading import load_intake
from admissions.seats.orders import NotAnApplicant
from admissions.storage import bulk
from admissions.storage.leftovers import delete_unused_applicants
from modeling.seats.forecast import Outlook


class PlanRow(Struct, frozen=True):
    """An applicant under a plan, with their probability at that place in the order.

    `reached` is the chance that the wait list gets to them. Both are null while no model output may be seen.
    """

    number: str = field(name="applicant")
    name: str
    decision: str
    position: int | None
    probability: float | None
    reached: float | None


class PlanForecast(Outlook, frozen=True):
    """What a plan would fill.

    `shortest_waitlist` fills the quota with the `certainty` asked for, in percent; it is null if no list does. `curve`
    is the chance of filling the quota by wait list length.
    """

    method: str
    quota: int
    accepted: int
    waitlisted: int
    certainty: int
    shortest_waitlist: int | None
    curve: tuple[float, ...]


class PlanAnswer(Struct, frozen=True):
    """The whole order, and its forecast unless there is no run or this person may see no model output yet."""

    rows: tuple[PlanRow, ...]
    forecast: PlanForecast | None


class PlanDifference(NamedTuple):
    """An applicant under two plans; None under one whose order does not have them."""

    number: str
    name: str
    first: PlanRow | None
    second: PlanRow | None


class Planner:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    @cached_property
    def intake(self) -> Intake:
        """By the choice model if the run has it, since only that knows what a place in the order does to a chance."""
        scope = self.scope
        return load_intake(scope.department, scope.year, scope.run, scope.rankings.get(Method.CHOICE) or scope.ranking)

    @cached_property
    def names(self) -> dict[str, str]:
        """The department's applicants by exam number, in that order."""
        applications = self.intake.applications
        return dict(zip(applications["number"].tolist(), applications["name"].tolist(), strict=True))

    def starting_draft(self) -> Draft:
        """The loaded decisions if there are any. Otherwise the order is empty: merit is the committee's call."""
        intake = self.intake
        if intake.has_decided:
            return Draft(intake.listed["number"].tolist(), intake.accepted, len(intake.listed) - intake.accepted)
        allowed_waitlist = intake.quota.waitlist if intake.quota else None
        return Draft([], intake.seats(), intake.seats() if allowed_waitlist is None else allowed_waitlist)

    def saved_draft(self, plan: Plan) -> Draft:
        return self.intake.still_applying(drafts_of([plan])[plan])

    def answer(self, draft: Draft) -> PlanAnswer:
        probabilities: list[float | None] = [None] * len(draft.order)
        reached: list[float | None] = [None] * len(draft.order)
        summary = None
        if self.intake.is_scored and draft.order:
            offers = self.intake.drafted_offers(draft)
            forecast = self.intake.forecast(offers, draft)
            wait_list = slice(draft.accepted_end, draft.list_end)
            probabilities = offers["probability"].tolist()
            reached[wait_list] = forecast.chance_reached[wait_list].tolist()
            fewest_offers = forecast.fewest_offers(draft.certainty / 100)
            summary = PlanForecast(
                **asdict(forecast.outlook(draft.list_end)),
                method=self.intake.method,
                quota=forecast.quota,
                accepted=draft.accepted_end,
                waitlisted=draft.list_end - draft.accepted_end,
                certainty=draft.certainty,
                shortest_waitlist=None if fewest_offers is None else max(fewest_offers - draft.accepted_end, 0),
                curve=tuple(forecast.chance_full[draft.accepted_end :].round(4).tolist()),
            )
        rows = (
            PlanRow(number, self.names[number], decision, position, probabilities[place], reached[place])
            for place, (number, (decision, position)) in enumerate(zip(draft.order, draft.decisions(), strict=True))
        )
        return PlanAnswer(tuple(rows), summary)

    @transaction.atomic
    def save(self, draft: Draft, name: str, plan: Plan | None = None, version: int | None = None) -> Plan:
        """A new plan, or a change to `plan` as it was at `version`."""
        Site.lock()  # so that nobody is erased between here and the end
        still_here = set(self.scope.applications.values_list("applicant__number", flat=True))
        if gone := [number for number in draft.order if number not in still_here]:
            raise NotAnApplicant(gone[0])
        fewest = max(min(self.intake.seats() if self.intake.quota else 1, len(self.names)), 1)
        if len(draft.order) < fewest:
            raise Refused(_("Put at least %(number)s applicants in order before you save.") % {"number": fewest})
        if plan is None:
            plan = Plan(department=self.scope.department, year=self.scope.year)
        else:
            _take_next_version(plan, version)
            plan.entries.all().delete()
        plan.name = name
        plan.author = str(self.scope.user)
        plan.accepted, plan.waitlisted, plan.certainty = draft.accepted, draft.waitlisted, draft.certainty
        plan.save()

        applicant_ids = self.intake.drafted_offers(draft)["applicant_id"].to_numpy()
        places = np.arange(len(applicant_ids)) + 1
        bulk.insert(PlanEntry, pd.DataFrame({"plan_id": plan.id, "applicant_id": applicant_ids, "place": places}))
        self.scope.record(Action.PLANNED, facts=audit.facts_of_plan(plan))
        return plan

    @transaction.atomic
    def delete(self, plan: Plan) -> None:
        Site.lock()
        self.scope.record(Action.DELETED, facts=audit.facts_of_plan(plan))
        plan.delete()
        delete_unused_applicants(self.scope.year)


def _take_next_version(plan: Plan, opened_version: int | None) -> None:
    """Of two people who save from the same version, the second is refused."""
    is_first = Plan.objects.filter(id=plan.id, version=opened_version or 0).update(version=F("version") + 1)
    if not Plan.objects.filter(id=plan.id).exists():
        raise Refused(_("This plan has been deleted. Save yours as a new plan."))
    plan.refresh_from_db()
    if not is_first:
        text = _(
            "%(author)s saved this plan at %(time)s, after you opened it. Save yours as a new plan, then compare the two."
        )
        raise Refused(text % {"author": plan.author, "time": f"{timezone.localtime(plan.saved_at):%Y-%m-%d %H:%M}"})


def differences(first: PlanAnswer, second: PlanAnswer) -> list[PlanDifference]:
    """The applicants whose decision or position differs, in the first plan's order and then the second's."""
    in_first, in_second = ({row.number: row for row in answer.rows} for answer in (first, second))

    def outcome(row: PlanRow | None) -> tuple[str, int | None] | None:
        return (row.decision, row.position) if row else None

    return [
        PlanDifference(number, row.name, in_first.get(number), in_second.get(number))
        for number, row in (in_first | in_second).items()
        if outcome(in_first.get(number)) != outcome(in_second.get(number))
    ]
