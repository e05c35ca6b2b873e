from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts.audit import Action, facts_of_roster
from admissions.api.base import Input, Office, View, respond
from admissions.api.plans import PlannerView, VersionSerializer
from admissions.api.schema import PAGING, Page, Refusal, ResultField, answers, schema_of
from admissions.core import formats
from admissions.models import Roster, Year
from admissions.models.plans import ListSummary
from admissions.reports.rosters import NoticeList, RosterList, lists_of, notice_of
from admissions.seats import rosters
from admissions.seats.progress import CommitteeProgress, progress_of


class SubmitSerializer(VersionSerializer):
    reject_unplaced = serializers.BooleanField(
        default=False, help_text="Applicants with neither a place in the order nor an absence are not admitted."
    )


class NoteSerializer(Input):
    note = serializers.CharField(max_length=rosters.LONGEST_NOTE, default="", allow_blank=True)


class RosterSerializer(serializers.ModelSerializer[Roster]):
    lists = ResultField(list[ListSummary], source="summaries.lists")

    class Meta:
        model = Roster
        fields = (
            *("id", "state", "plan", "plan_version", "basis", "lists"),
            *("submitted_by", "submitted_at", "answered_by", "answered_at", "note"),
        )


class WholeRosterSerializer(RosterSerializer):
    lists = serializers.SerializerMethodField()  # type: ignore[assignment]

    @extend_schema_field(schema_of(list[RosterList]))
    def get_lists(self, roster: Roster) -> object:
        return formats.to_plain(lists_of(roster))


class Submit(PlannerView):
    """Hand a plan to the office. It replaces one that is still waiting."""

    @extend_schema(request=SubmitSerializer, responses={201: RosterSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        plan, data = self.plan(), SubmitSerializer.read(request.data)
        roster = rosters.submit(self.scope(), plan, data["version"], data["reject_unplaced"])
        return Response(RosterSerializer(roster).data, status=201)


class RosterView(View):
    serializer_class: type[RosterSerializer] = RosterSerializer
    queryset = Roster.objects.none()  # for the schema

    def get_queryset(self) -> QuerySet[Roster]:
        return self.scope().rosters

    def roster(self) -> Roster:
        return get_object_or_404(self.get_queryset(), id=self.kwargs["roster_id"])

    def look_at_roster(self) -> Roster:
        roster = self.roster()
        self.scope().record(Action.VIEWED, facts=facts_of_roster(roster))
        return roster


class Rosters(mixins.ListModelMixin, RosterView):
    """What the department has submitted, newest first."""

    def get(self, request: Request, **path: Any) -> Response:
        return self.list(request)


class RosterDetail(RosterView):
    """With every applicant, as on the 錄取名冊."""

    serializer_class = WholeRosterSerializer

    def get(self, request: Request, **path: Any) -> Response:
        return Response(WholeRosterSerializer(self.look_at_roster()).data)


class Notice(RosterView):
    """The public 榜單 of an approved roster."""

    @extend_schema(responses=answers(list[NoticeList]) | answers(Refusal, 409))
    def get(self, request: Request, **path: Any) -> Response:
        return respond(notice_of(self.look_at_roster()))


class Approve(RosterView):
    """Lock it, keep its forecast, and write every applicant's decision."""

    permission_classes = [Office]

    @extend_schema(request=None)
    def post(self, request: Request, **path: Any) -> Response:
        rosters.approve(self.scope(), roster := self.roster())
        return Response(RosterSerializer(roster).data)


class Return(RosterView):
    """Send it back to the committee, with a note."""

    permission_classes = [Office]

    @extend_schema(request=NoteSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        rosters.send_back(self.scope(), roster := self.roster(), NoteSerializer.read(request.data)["note"])
        return Response(RosterSerializer(roster).data)


class Reopen(RosterView):
    """Unlock it, and take away the decisions that its approval wrote."""

    permission_classes = [Office]

    @extend_schema(request=NoteSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        rosters.reopen(self.scope(), roster := self.roster(), NoteSerializer.read(request.data)["note"])
        return Response(RosterSerializer(roster).data)


class Committees(View):
    """How far each department has come, those that wait for the office first."""

    permission_classes = [Office]

    @extend_schema(parameters=PAGING, responses=answers(Page[CommitteeProgress]))
    def get(self, request: Request, year: int) -> Response:
        get_object_or_404(Year, year=year)
        return self.respond_with_page(progress_of(year))
