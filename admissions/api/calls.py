from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts import access, audit
from admissions.api.base import Input, Office, View, respond
from admissions.api.schema import PAGING, Page, answers
from admissions.core import formats
from admissions.models import CallNote, Year
from admissions.seats.calls import notes
from admissions.seats.calls.ended import AnswerOutcome, answer_outcomes
from admissions.seats.calls.sheets import Call, CallProgress, CallSheet, YearCalls, call_sheet


class CallBudgetSerializer(Input):
    budget = serializers.IntegerField(min_value=1, max_value=notes.MOST_CALLS)


class CallNoteSerializer(Input):
    applicant_id = serializers.IntegerField(min_value=1, max_value=2**31)
    heard = serializers.ChoiceField(CallNote.Heard.values)


class CallsPage(Page[Call], frozen=True):
    """Those worth a call. Every page has each department's `progress` and, after the placements, the answers' `outcomes`."""

    progress: tuple[CallProgress, ...]
    outcomes: tuple[AnswerOutcome, ...]


class OfUniversity(View):
    """Whom to phone about a seat, those with most at stake first."""

    permission_classes = [Office]

    @extend_schema(parameters=PAGING, responses=answers(CallsPage))
    def get(self, request: Request, year: int) -> Response:
        get_object_or_404(Year, year=year)
        audit.record(self.user.email, audit.Action.VIEWED, "calls", year=year)
        calls = YearCalls(year, access.run_to_show(self.user, year))
        response = self.respond_with_page(calls.about_offers)
        response.data |= formats.to_plain({"progress": calls.progress(), "outcomes": answer_outcomes(year)})
        return response


class SheetView(View):
    def respond_with_sheet(self) -> Response:
        scope = self.scope()
        scope.record(audit.Action.VIEWED, "calls")
        return respond(call_sheet(scope))


class OfDepartment(SheetView):
    """A committee's list, and how many calls it can make."""

    @extend_schema(responses=answers(CallSheet))
    def get(self, request: Request, **path: Any) -> Response:
        return self.respond_with_sheet()

    @extend_schema(request=CallBudgetSerializer, responses=answers(CallSheet))
    def put(self, request: Request, **path: Any) -> Response:
        notes.set_budget(self.scope(), CallBudgetSerializer.read(request.data)["budget"])
        return self.respond_with_sheet()


class Notes(SheetView):
    """Note what you heard."""

    @extend_schema(request=CallNoteSerializer, responses=answers(CallSheet))
    def post(self, request: Request, **path: Any) -> Response:
        notes.record(self.scope(), **CallNoteSerializer.read(request.data))
        return self.respond_with_sheet()


class NoteDetail(View):
    """Take a note back."""

    @extend_schema(responses={204: None})
    def delete(self, request: Request, note_id: int, **path: Any) -> Response:
        notes.take_back(self.scope(), note_id)
        return Response(status=204)
