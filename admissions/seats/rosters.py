"""A committee submits its lists, and the office approves, returns or reopens them."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.accounts.audit import Action
from admissions.core.errors import Refused
from admissions.imports.messages import Problem
from admissions.models import Choice, Decision, Plan, Roster, RosterEntry, Site, Statement, Year
from admissions.models.plans import ListSummaries, OrderBasis
from admissions.models.statements import Forecasts, ListForecast
from admissions.models.steps import CONTRADICTIONS
from admissions.runs.known import known_of
from admissions.runs.scope import Scope
from admissions.seats import plans
from admissions.seats.cutting import CutList, settled_draft
from admissions.seats.dashboard import DECIMALS
from admissions.seats.planner import Planner
from admissions.storage import bulk

State = Roster.State
LONGEST_NOTE = 2000
TIED = "tied"
# An approved decision is marked as a correction is, so that no later upload or undo changes it unasked.
APPROVED_MARK = "decision"


class Entry(NamedTuple):
    """The fields of a RosterEntry."""

    applicant_id: int
    pool: str
    place: int | None
    total: float | None
    tie_breaks: str
    decision: str
    position: int | None
    remark: str


def entries_of(lists: list[CutList]) -> Iterator[Entry]:
    """Every applicant of the department, on each list that they stand on."""
    for each in lists:
        pool = each.merit.pool
        for candidate, row in zip(each.merit.candidates, each.rows(), strict=True):
            remark = TIED if row.tied else ""
            yield Entry(
                candidate.applicant_id, pool, row.place, row.total, row.tie_breaks, row.decision, row.position, remark
            )
        for other in each.merit.left_out:
            decision = Decision.WITHDRAWN if other.reason == "withdrawn" else Decision.REJECTED
            yield Entry(other.applicant_id, pool, None, None, "", decision.value, None, other.reason)


def count_unplaced(lists: list[CutList]) -> int:
    return len({other.number for each in lists for other in each.merit.left_out if other.reason == "unplaced"})


@transaction.atomic
def submit(scope: Scope, plan: Plan, version: int, reject_unplaced: bool) -> Roster:
    """It replaces one that is still waiting. Missing scores are no rejections, unless the committee says that they are."""
    plans.lock_for_change(scope)
    plan, planner = plans.as_opened(plan, version), Planner(scope)
    lists = planner.lists(plan)
    _check_fit_to_submit(lists, planner.standing(plan).has_scores, reject_unplaced)
    if settled_draft(lists) != plan.draft:  # as with a loaded order, whose lists still end where Seatwise suggests
        plan = plans.change(scope, plan, version, plan.draft, plan.name)
    scope.rosters.filter(state=State.SUBMITTED).update(state=State.REPLACED)
    roster = Roster.objects.create(
        department=scope.department,
        year=scope.year,
        plan=plan,
        plan_version=plan.version,
        basis=plan.basis,
        summaries=_summaries(lists),
        submitted_by=str(scope.user),
    )
    bulk.insert(RosterEntry, pd.DataFrame(entries_of(lists)).assign(roster_id=roster.id))
    scope.record(Action.SUBMITTED, facts=audit.facts_of_roster(roster))
    return roster


def _summaries(lists: list[CutList]) -> ListSummaries:
    return ListSummaries(tuple(each.summary for each in lists if each.merit.candidates or each.merit.left_out))


def _check_fit_to_submit(lists: list[CutList], has_scores: bool, reject_unplaced: bool) -> None:
    if not any(each.merit.candidates for each in lists):
        raise plans.NoOrder
    if has_scores and lists[0].merit.basis != OrderBasis.SCORES:
        raise Refused(_("The department's scores are loaded, and this plan does not follow them. Start a new plan."))
    if any(each.merit.candidates and not each.seats and each.asked.accepted is None for each in lists):
        raise Refused(_("One of the lists has no quota. Ask the office to load it, or say how many you accept."))
    if (unplaced := count_unplaced(lists)) and not reject_unplaced:
        text = _(
            "Applicants with neither a place in the order nor an absence: %(number)s. Load them, or confirm that they are not admitted."
        )
        raise Refused(text % {"number": unplaced})


def _lock(roster: Roster, state: str) -> None:
    Site.lock()
    roster.refresh_from_db()
    if roster.state != state:
        raise Refused(
            _("Nothing was done, since this list's state has changed. It is now: %(state)s.")
            % {"state": roster.get_state_display()}
        )


def _answer(scope: Scope, roster: Roster, state: str, action: str, note: str = "") -> None:
    roster.state, roster.note, roster.answered_by, roster.answered_at = state, note, str(scope.user), timezone.now()
    roster.save()
    scope.record(action, facts=audit.facts_of_roster(roster))


def lists_as_they_stand(scope: Scope, roster: Roster) -> list[CutList] | None:
    """The submitted version of the plan on today's data; None if that no longer gives the very same roster."""
    submitted = roster.plan.versions.filter(version=roster.plan_version).first() if roster.plan else None
    if submitted is None:
        return None
    planner = Planner(scope)
    lists = planner.lists(submitted)
    is_outdated = planner.standing(submitted).has_scores and submitted.basis != OrderBasis.SCORES
    is_same = set(entries_of(lists)) == set(roster.entries.values_list(*Entry._fields))
    return lists if is_same and _summaries(lists) == roster.summaries and not is_outdated else None


@transaction.atomic
def approve(scope: Scope, roster: Roster) -> None:
    """Lock it, keep the forecast, and write every applicant's decision."""
    _lock(roster, State.SUBMITTED)
    if (lists := lists_as_they_stand(scope, roster)) is None:
        raise Refused(
            _("Scores, applicants or quotas have changed since this list was submitted. Return it to the committee.")
        )
    roster.statement = _keep_forecast(scope, lists)
    decided = {(entry.applicant_id, entry.pool): entry for entry in entries_of(lists)}
    choices = list(scope.applications.exclude(decision=Decision.WITHDRAWN).select_related("applicant"))
    for choice in choices:
        entry = decided[choice.applicant_id, choice.pool]
        choice.decision, choice.position = entry.decision, entry.position
        choice.mark_corrected(APPROVED_MARK)
        for contradiction in CONTRADICTIONS:
            if contradiction.is_in(vars(choice)):
                raise Refused(Problem(contradiction.code, choice.applicant.number).text)
    _write_decisions(scope, choices)
    _answer(scope, roster, State.APPROVED, Action.APPROVED)


def _keep_forecast(scope: Scope, lists: list[CutList]) -> Statement | None:
    """Only what the committee could have been told: a published run's, before the outcome."""
    if not (scope.run and scope.run.published) or known_of(scope.year).is_settled(scope.department.id, ""):
        return None
    forecasts = tuple(
        ListForecast(
            department_id=scope.department.id,
            pool=each.merit.pool,
            basis="approved",
            quota=said.quota,
            seats=round(said.seats, DECIMALS),
            low=said.low,
            high=said.high,
            risk=round(1 - said.chance_full, DECIMALS),
        )
        for each in lists
        if (said := each.outlook)
    )
    if not forecasts:
        return None
    return Statement.objects.create(year=scope.year, run=scope.run, forecasts=Forecasts(forecasts))


def _write_decisions(scope: Scope, choices: list[Choice]) -> None:
    bulk.save(Choice, choices, ["decision", "position", "corrected"])
    Year.record_change(scope.year)


@transaction.atomic
def send_back(scope: Scope, roster: Roster, note: str) -> None:
    _lock(roster, State.SUBMITTED)
    if not note.strip():
        raise Refused(_("Say in the note what the committee should change."))
    _answer(scope, roster, State.RETURNED, Action.RETURNED, note)


@transaction.atomic
def reopen(scope: Scope, roster: Roster, note: str) -> None:
    """The decisions that the approval wrote are taken away again. Those changed since then stay."""
    _lock(roster, State.APPROVED)
    if known_of(scope.year).is_settled(scope.department.id, ""):
        raise Refused(
            _("The placements are in, so the list can no longer be reopened. Correct single applicants instead.")
        )
    written = set(
        roster.entries.exclude(decision=Decision.WITHDRAWN).values_list("applicant", "pool", "decision", "position")
    )
    choices = [
        each for each in scope.applications if (each.applicant_id, each.pool, each.decision, each.position) in written
    ]
    for choice in choices:
        choice.decision, choice.position = "", None
        choice.unmark_corrected(APPROVED_MARK)
    _write_decisions(scope, choices)
    _answer(scope, roster, State.REOPENED, Action.REOPENED, note)
