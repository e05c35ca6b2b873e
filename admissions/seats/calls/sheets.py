"""The call lists as people work them: with the notes so far, and for a committee cut to the calls that it can make."""

from collections import Counter, defaultdict
from datetime import datetime
from functools import cached_property

from django.db.models import Count, Max, QuerySet
from msgspec import Struct, field
from msgspec.structs import replace

from admissions.models import CallBudget, CallNote, Choice, Department, Run, Site, Year
from admissions.runs.known import known_of
from admissions.runs.scope import Scope
from admissions.seats.calls.notes import USUAL_CALLS, unpaid
from admissions.seats.calls.worth import Prospect, worth_a_call
from admissions.seats.dashboard import DepartmentRow

Topic = CallNote.Topic
Application = tuple[int, int]  # the ids of a department and an applicant


class Note(Struct, frozen=True):
    """`heard` is `coming`, `unsure`, `elsewhere` or `no_answer`."""

    id: int
    heard: str
    caller: str
    called_at: datetime


class Call(DepartmentRow, frozen=True):
    """Somebody to phone, with the `notes` of calls so far, newest first.

    `rival` names where they are likeliest to go instead, if the method can tell. There is no `probability` for the
    unpaid, nor for somebody who is on the list only because they have been phoned.
    """

    applicant_id: int
    number: str = field(name="applicant")
    name: str
    decision: str
    position: int | None
    probability: float | None
    rival: str
    notes: tuple[Note, ...]

    @property
    def heard(self) -> str:
        return self.notes[0].heard if self.notes else ""


class CallSheet(Struct, frozen=True):
    """One committee's `calls`: the first `budget` of those `worth_a_call`, and whoever else has been phoned."""

    budget: int
    worth_a_call: int
    calls: tuple[Call, ...]
    unpaid: tuple[Call, ...]


class CallProgress(Struct, frozen=True):
    """How many of a department's `planned` calls have been made, with each person counted by their latest answer."""

    department_id: int = field(name="id")
    department_name: str = field(name="department")
    planned: int
    called: int
    coming: int
    unsure: int
    elsewhere: int
    no_answer: int


class YearCalls:
    """Every department's calls or, with `only`, one's."""

    def __init__(self, year: int, run: Run | None, only: Department | None = None) -> None:
        self.year, self.run, self.only = year, run, only
        ours = Department.objects.filter(institution__ours=True)
        self.names = {only.id: only.name} if only else dict(ours.values_list("id", "name"))
        self.applications = Choice.objects.filter(year=year, department__in=list(self.names))

    @cached_property
    def _notes(self) -> dict[str, dict[Application, list[Note]]]:
        """By topic. All departments', since whoever has phoned somebody keeps them."""
        notes: dict[str, dict[Application, list[Note]]] = {topic: defaultdict(list) for topic in Topic.values}
        stored = CallNote.objects.filter(year=self.year).order_by("-id")
        for topic, department_id, applicant_id, *note in stored.values_list(
            "topic", "department", "applicant", *Note.__struct_fields__
        ):
            notes[topic][department_id, applicant_id].append(Note(*note))
        return notes

    @cached_property
    def about_offers(self) -> list[Call]:
        """Those worth a call, in order. Whoever has been phoned stays with the department that did, whatever changes."""
        phoned = self._notes[Topic.OFFER].keys()
        phoned_ids = {applicant_id for _department_id, applicant_id in phoned}
        prospects = [
            each
            for each in (worth_a_call(self.run, self.only) if self.run else ())
            if each.applicant_id not in phoned_ids or _key(each) in phoned
        ]
        if no_longer_listed := {each for each in phoned if each[0] in self.names} - set(map(_key, prospects)):
            entries = self.applications.filter(applicant__in={applicant_id for _id, applicant_id in no_longer_listed})
            prospects += [each for each in _without_forecast(entries) if _key(each) in no_longer_listed]
        return [self._call(each, Topic.OFFER) for each in prospects]

    @cached_property
    def about_payment(self) -> list[Call]:
        """By exam number, in the departments that have not decided."""
        prospects = _without_forecast(unpaid(self.applications))
        if not prospects:
            return []
        known = known_of(self.year)
        closed = {each.department_id for each in known.regular if each.has_announced or known.is_over}
        return [self._call(each, Topic.PAYMENT) for each in prospects if each.department_id not in closed]

    @cached_property
    def _budgets(self) -> dict[int, int]:
        stated = CallBudget.objects.filter(year=self.year).values_list("department", "calls")
        return dict.fromkeys(self.names, USUAL_CALLS) | dict(stated)

    @cached_property
    def sheets(self) -> dict[int, CallSheet]:
        """By department id."""
        offers, payments = _by_department(self.about_offers), _by_department(self.about_payment)
        sheets = {}
        for department_id in self.names:
            budget, its_offers = self._budgets[department_id], offers[department_id]
            calls = tuple(call for place, call in enumerate(its_offers) if place < budget or call.notes)
            sheets[department_id] = CallSheet(budget, len(its_offers), calls, tuple(payments[department_id]))
        return sheets

    def progress(self) -> list[CallProgress]:
        """Of the departments that have somebody to phone, those with most calls left first."""
        rows = []
        for department_id, sheet in self.sheets.items():
            if calls := sheet.calls + sheet.unpaid:
                heard = Counter(call.heard for call in calls)
                answers = {answer: heard[answer] for answer in CallNote.Heard.values}
                name = self.names[department_id]
                rows.append(CallProgress(department_id, name, len(calls), sum(answers.values()), **answers))
        return sorted(rows, key=lambda row: (row.called - row.planned, row.department_name))

    def _call(self, prospect: Prospect, topic: str) -> Call:
        return Call(
            department_id=prospect.department_id,
            department_name=self.names[prospect.department_id],
            pool=prospect.pool,
            applicant_id=prospect.applicant_id,
            number=prospect.number,
            name=prospect.name,
            decision=prospect.decision,
            position=prospect.position,
            probability=prospect.probability,
            rival=prospect.rival,
            notes=tuple(self._notes[topic].get(_key(prospect), ())),
        )


def call_sheet(scope: Scope) -> CallSheet:
    """Under Merit first it has only the unpaid, and no notes, since what somebody said could sway their score."""
    if not Year.objects.filter(year=scope.year).exists():
        return CallSheet(USUAL_CALLS, 0, (), ())
    sheet = YearCalls(scope.year, None if scope.withheld else scope.run, scope.department).sheets[scope.department.id]
    if scope.withheld:
        return CallSheet(sheet.budget, 0, (), tuple(replace(call, notes=()) for call in sheet.unpaid))
    return sheet


def sheet_stamp(scope: Scope) -> str:
    """Changes whenever the sheet may have, so that an open page can ask cheaply."""
    notes = CallNote.objects.filter(year=scope.year, department=scope.department).aggregate(Count("id"), Max("id"))
    budget = CallBudget.objects.filter(year=scope.year, department=scope.department).values_list("calls", flat=True)
    return "-".join(map(str, (*notes.values(), budget.first(), Site.get().revision, scope.run and scope.run.id)))


def _key(prospect: Prospect) -> Application:
    return prospect.department_id, prospect.applicant_id


def _by_department(calls: list[Call]) -> dict[int, list[Call]]:
    grouped = defaultdict(list)
    for call in calls:
        grouped[call.department_id].append(call)
    return grouped


def _without_forecast(entries: QuerySet[Choice]) -> list[Prospect]:
    """Each application once, with its regular entry if it has one."""
    fields = "department", "applicant", "pool", "applicant__number", "applicant__name", "decision", "position"
    first_entries: dict[Application, Prospect] = {}
    for row in entries.order_by("applicant__number", "department", "pool").values_list(*fields):
        first_entries.setdefault(row[:2], Prospect(*row))
    return list(first_entries.values())
