from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from msgspec.structs import asdict
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts.audit import Action
from admissions.api.base import Input, RunQuery, View, respond
from admissions.api.schema import PAGING, Page, ResultField, answers
from admissions.core.errors import Refused
from admissions.imports.messages import Problem
from admissions.models import Plan
from admissions.models.plans import USUAL_CERTAINTY, Cut, Draft, Order
from admissions.seats import plans
from admissions.seats.cutting import PlanForecast, PlanRow, Step, cut_lists, steps_of
from admissions.seats.merit_lists import LeftOut
from admissions.seats.orders import LONGEST_ORDER, plain_order
from admissions.seats.planner import ListAnswer, PlanAnswer, Planner, answer_of


class CutSerializer(Input):
    accepted = serializers.IntegerField(
        min_value=0, max_value=LONGEST_ORDER, default=None, allow_null=True, help_text="Default: the quota."
    )
    cutoff = serializers.FloatField(
        min_value=0, max_value=10**6, default=None, allow_null=True, help_text="The lowest total that is listed."
    )
    waitlisted = serializers.IntegerField(
        min_value=0,
        max_value=LONGEST_ORDER,
        default=None,
        allow_null=True,
        help_text="In place of a cut-off. With neither, the list ends where Seatwise suggests.",
    )


class ExtraCutSerializer(CutSerializer):
    pool = serializers.CharField(max_length=200)


class DraftSerializer(CutSerializer):
    """The regular list's cut, and those of the `extra` quotas."""

    order = serializers.ListField(
        child=serializers.CharField(),
        max_length=LONGEST_ORDER,
        required=False,
        help_text="Exam numbers, best first. Default: the plan's own order, or else the loaded scores.",
    )
    extra = serializers.ListField(child=ExtraCutSerializer(), default=list)
    certainty = serializers.IntegerField(min_value=1, max_value=99, default=USUAL_CERTAINTY)


class NewPlanSerializer(DraftSerializer):
    name = serializers.CharField(max_length=100)


class VersionSerializer(Input):
    version = serializers.IntegerField(
        help_text="The version that you started from. If it has moved on, the answer is 409."
    )


class ChangedPlanSerializer(NewPlanSerializer, VersionSerializer):
    pass


class PlanSerializer(serializers.ModelSerializer[Plan]):
    name = serializers.CharField(source="title")
    accepted = serializers.IntegerField(source="regular_cut.accepted", allow_null=True)
    waitlisted = serializers.IntegerField(source="regular_cut.waitlisted", allow_null=True)
    cutoff = serializers.FloatField(source="regular_cut.cutoff", allow_null=True)
    certainty = serializers.IntegerField(source="draft.certainty")

    class Meta:
        model = Plan
        fields = (
            "id",
            "name",
            "author",
            "saved_at",
            "version",
            "accepted",
            "waitlisted",
            "certainty",
            "cutoff",
            "basis",
        )


class SavedPlanSerializer(serializers.Serializer):
    """The regular list's rows and forecast, and the lists of the `extra` quotas. All are empty once its scores are removed."""

    plan = PlanSerializer()
    rows = ResultField(list[PlanRow])
    left_out = ResultField(list[LeftOut])
    forecast = ResultField(PlanForecast | None)
    extra = ResultField(list[ListAnswer])


def _read_draft(planner: Planner, data: Any) -> Draft:
    cuts = tuple(
        Cut(each.get("pool", ""), each["accepted"], each["waitlisted"], each["cutoff"])
        for each in (data, *data["extra"])
    )
    if len(cuts) > 1 and (unknown := {cut.pool for cut in cuts} - {intake.pool for intake in planner.intakes}):
        raise serializers.ValidationError({"extra": [Problem("unknown_pool", pool).text for pool in sorted(unknown)]})
    return Draft(cuts, data["certainty"])


def _read_order(planner: Planner, data: Any) -> Order | None:
    if "order" not in data:
        return None
    try:
        return plain_order(data["order"], set(planner.intakes[0].numbers))
    except Refused as refusal:
        raise serializers.ValidationError({"order": str(refusal).splitlines()}) from refusal


class PlannerView(View):
    def get_queryset(self) -> QuerySet[Plan]:
        return self.scope().plans

    def plan(self) -> Plan:
        return get_object_or_404(self.scope().plans, id=self.kwargs["plan_id"])

    def respond_with_plan(self, plan: Plan, status: int = 200) -> Response:
        planner = Planner(self.scope())  # afresh, since saving may have lifted Merit first
        lists = planner.lists(plan)
        planner.scope.record(Action.VIEWED, "planner")
        answer = asdict(answer_of(lists)) if lists else {"rows": (), "left_out": (), "forecast": None, "extra": ()}
        return Response(SavedPlanSerializer(answer | {"plan": plan}).data, status=status)


class Cutoffs(View):
    """What each cut-off would fill: a row for each distinct total on each list. It is empty until the scores are loaded."""

    @extend_schema(parameters=[RunQuery, *PAGING], responses=answers(Page[Step]))
    def get(self, request: Request, **path: Any) -> Response:
        planner = Planner(self.scope())
        planner.scope.record(Action.VIEWED, "cutoffs")
        return self.respond_with_page(steps_of(planner.standing(None).lists))


class TryPlan(PlannerView):
    """What a cut would fill, without saving it."""

    @extend_schema(request=DraftSerializer, responses=answers(PlanAnswer))
    def post(self, request: Request, **path: Any) -> Response:
        planner, data = Planner(self.scope()), DraftSerializer.read(request.data)
        order, draft = _read_order(planner, data), _read_draft(planner, data)
        if not (lists := cut_lists(planner.lists_in(order), draft) if order else planner.lists(None, draft)):
            raise plans.NoOrder
        planner.scope.record(Action.VIEWED, "planner")
        return respond(answer_of(lists))


class Plans(mixins.ListModelMixin, PlannerView):
    serializer_class = PlanSerializer
    queryset = Plan.objects.none()  # for the schema

    def get(self, request: Request, **path: Any) -> Response:
        return self.list(request)

    @extend_schema(request=NewPlanSerializer, responses={201: SavedPlanSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        planner, data = Planner(self.scope()), NewPlanSerializer.read(request.data)
        saved = plans.save(planner.scope, _read_draft(planner, data), data["name"], _read_order(planner, data))
        return self.respond_with_plan(saved, status=201)


class PlanDetail(PlannerView):
    serializer_class = SavedPlanSerializer

    def get(self, request: Request, **path: Any) -> Response:
        return self.respond_with_plan(self.plan())

    @extend_schema(request=ChangedPlanSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        plan, planner, data = self.plan(), Planner(self.scope()), ChangedPlanSerializer.read(request.data)
        draft, order = _read_draft(planner, data), _read_order(planner, data)
        return self.respond_with_plan(plans.change(planner.scope, plan, data["version"], draft, data["name"], order))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **path: Any) -> Response:
        plans.delete(self.scope(), self.plan())
        return Response(status=204)


class Versions(mixins.ListModelMixin, PlannerView):
    """Every saved version of a plan, newest first."""

    serializer_class = PlanSerializer
    queryset = Plan.objects.none()  # for the schema

    def get_queryset(self) -> QuerySet[Plan]:
        return self.plan().versions

    def get(self, request: Request, **path: Any) -> Response:
        return self.list(request)


class BringBack(PlannerView):
    """Save an earlier version again, as the newest."""

    @extend_schema(request=VersionSerializer, responses=SavedPlanSerializer)
    def post(self, request: Request, number: int, **path: Any) -> Response:
        plan = self.plan()
        earlier = get_object_or_404(plan.versions, version=number)
        started_from = VersionSerializer.read(request.data)["version"]
        return self.respond_with_plan(plans.bring_back(self.scope(), plan, started_from, earlier))
