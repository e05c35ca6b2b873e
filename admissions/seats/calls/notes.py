"""Write down what a call brought, and how many calls a committee can make."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from admissions.accounts import access
from admissions.accounts.audit import Action
from admissions.core.errors import Refused
from admissions.models import CallBudget, CallNote, Choice, Site
from admissions.models.steps import TURNS_UP
from admissions.runs.known import known_of
from admissions.runs.scope import Scope

USUAL_CALLS = 20
MOST_CALLS = 1000
SAME_CALL = timedelta(minutes=1)


def unpaid(applications: QuerySet[Choice]) -> QuerySet[Choice]:
    """On record as not having paid, with nothing since to say that they came or will not."""
    return applications.alias(turns_up=TURNS_UP).filter(paid=False, turns_up=0, attended=None, decision="")


def record(scope: Scope, applicant_id: int, heard: str) -> None:
    """The same answer from the same caller, moments later, is one call."""
    applicant = get_object_or_404(
        access.visible_applicants(scope.user, scope.department), id=applicant_id, year=scope.year
    )
    _require_open(scope)
    with transaction.atomic():
        Site.lock()  # as erasing does, and so that two clicks take turns
        call = {"topic": _topic_of(scope, applicant_id), "heard": heard, "caller": str(scope.user)}
        latest = _notes_of(scope).filter(applicant=applicant).order_by("id").last()
        is_recent = latest is not None and timezone.now() - latest.called_at < SAME_CALL
        if not (is_recent and all(getattr(latest, name) == value for name, value in call.items())):
            CallNote.objects.create(year=scope.year, department=scope.department, applicant=applicant, **call)
            scope.record(Action.CALLED, applicant=applicant)


def take_back(scope: Scope, note_id: int) -> None:
    """Nothing happens if it is gone already."""
    _require_open(scope)
    with transaction.atomic():
        Site.lock()
        if note := _notes_of(scope).filter(id=note_id).first():
            note.delete()
            scope.record(Action.DELETED, "call", applicant=note.applicant)


def set_budget(scope: Scope, calls: int) -> None:
    CallBudget.objects.update_or_create(year=scope.year, department=scope.department, defaults={"calls": calls})


def _notes_of(scope: Scope) -> QuerySet[CallNote]:
    return CallNote.objects.filter(year=scope.year, department=scope.department)


def _require_open(scope: Scope) -> None:
    if scope.withheld:
        raise Refused(_("Load the department's scores, or save a full order of merit, first."))
    if not scope.applications.exists() or known_of(scope.year).is_settled(scope.department.id, ""):
        raise Refused(_("The placements are in, so the notes of calls can no longer be changed."))


def _topic_of(scope: Scope, applicant_id: int) -> str:
    """Without a decision, the call was about paying, even if they have paid since the page was opened."""
    is_decided = scope.applications.filter(applicant=applicant_id).exclude(decision="").exists()
    was_listed = _notes_of(scope).filter(applicant=applicant_id, topic=CallNote.Topic.OFFER).exists()
    return CallNote.Topic.OFFER if is_decided or was_listed else CallNote.Topic.PAYMENT
