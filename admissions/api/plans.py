from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts.audit import Action
from admissions.api.base import Input, View, respond
from admissions.api.schema import ResultField, answers
from admissions.core.errors import Refused
from admissions.imports.read.sheets import Row
from admissions.models import Plan
from admissions.seats import orders
from admissions.seats.drafts import USUAL_CERTAINTY, Draft
from admissions.seats.planner import PlanAnswer, PlanForecast, Planner, PlanRow


class DraftSerializer(Input):
    order = serializers.ListField(
        child=serializers.CharField(), max_length=orders.MOST_ROWS, help_text="Exam numbers, best first."
    )
    accepted = serializers.IntegerField(min_value=0, max_value=orders.MOST_ROWS)
    waitlisted = serializers.IntegerField(min_value=0, max_value=orders.MOST_ROWS)
    certainty = serializers.IntegerField(min_value=1, max_value=99, default=USUAL_CERTAINTY)


class NewPlanSerializer(DraftSerializer):
    name = serializers.CharField(max_length=100)


class ChangedPlanSerializer(NewPlanSerializer):
    version = serializers.IntegerField(
        help_text="The version that you started from. If it has moved on, the answer is 409."
    )


class PlanSerializer(serializers.ModelSerializer[Plan]):
    class Meta:
        model = Plan
        fields = ("id", "name", "author", "saved_at", "version", "accepted", "waitlisted", "certainty")


class SavedPlanSerializer(serializers.Serializer):
    plan = PlanSerializer()
    rows = ResultField(list[PlanRow], source="answer.rows")
    forecast = ResultField(PlanForecast | None, source="answer.forecast")


def _read_draft(planner: Planner, data: Any) -> Draft:
    header = Row(0, ["applicant"])
    rows = [header, *(Row(line, [number]) for line, number in enumerate(data["order"], 1))]
    try:
        order = orders.read_order(rows, list(planner.names))
    except Refused as refusal:
        raise serializers.ValidationError({"order": str(refusal).splitlines()}) from refusal
    return Draft(order, data["accepted"], data["waitlisted"], data["certainty"])


class PlannerView(View):
    def get_queryset(self) -> QuerySet[Plan]:
        return self.scope().plans

    def respond_with_plan(self, plan: Plan, status: int = 200) -> Response:
        planner = Planner(self.scope())  # afresh, since saving may have lifted Merit first
        answer = planner.answer(planner.saved_draft(plan))
        planner.scope.record(Action.VIEWED, "planner")
        return Response(SavedPlanSerializer({"plan": plan, "answer": answer}).data, status=status)


class TryPlan(PlannerView):
    """What an order of merit would fill, without saving it."""

    @extend_schema(request=DraftSerializer, responses=answers(PlanAnswer))
    def post(self, request: Request, **path: Any) -> Response:
        planner = Planner(self.scope())
        answer = planner.answer(_read_draft(planner, DraftSerializer.read(request.data)))
        planner.scope.record(Action.VIEWED, "planner")
        return respond(answer)


class Plans(mixins.ListModelMixin, PlannerView):
    serializer_class = PlanSerializer
    queryset = Plan.objects.none()  # for the schema

    def get(self, request: Request, **path: Any) -> Response:
        return self.list(request)

    @extend_schema(request=NewPlanSerializer, responses={201: SavedPlanSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        planner = Planner(self.scope())
        data = NewPlanSerializer.read(request.data)
        return self.respond_with_plan(planner.save(_read_draft(planner, data), data["name"]), status=201)


class PlanDetail(PlannerView):
    serializer_class = SavedPlanSerializer

    def get(self, request: Request, plan_id: int, **path: Any) -> Response:
        return self.respond_with_plan(get_object_or_404(self.get_queryset(), id=plan_id))

    @extend_schema(request=ChangedPlanSerializer)
    def put(self, request: Request, plan_id: int, **path: Any) -> Response:
        plan = get_object_or_404(self.get_queryset(), id=plan_id)
        planner = Planner(self.scope())
        data = ChangedPlanSerializer.read(request.data)
        return self.respond_with_plan(planner.save(_read_draft(planner, data), data["name"], plan, data["version"]))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, plan_id: int, **path: Any) -> Response:
        Planner(self.scope()).delete(get_object_or_404(self.get_queryset(), id=plan_id))
        return Response(status=204)
