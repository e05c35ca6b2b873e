from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts import access
from admissions.accounts.audit import Action
from admissions.api.base import Plain, View
from admissions.core.errors import Refused
from admissions.models import Plan
from admissions.reports import tables
from admissions.seats import orders
from admissions.seats.plans import Draft, Planner


class DraftSerializer(Plain):
    order = serializers.ListField(
        child=serializers.CharField(), max_length=orders.MOST_ROWS, help_text="Exam numbers, best first."
    )
    accepted = serializers.IntegerField(min_value=0, max_value=orders.MOST_ROWS)
    waitlisted = serializers.IntegerField(min_value=0, max_value=orders.MOST_ROWS)
    certainty = serializers.IntegerField(min_value=1, max_value=99, default=95)


class NewPlanSerializer(DraftSerializer):
    name = serializers.CharField(max_length=100)


class ChangedPlanSerializer(NewPlanSerializer):
    version = serializers.IntegerField(
        help_text="The version that you started from. If it has moved on, the answer is 409."
    )


class AnswerSerializer(Plain):
    forecast = serializers.JSONField(
        allow_null=True, help_text="`curve` is the chance of filling the quota by wait list length."
    )
    rows = serializers.JSONField()


class PlanSerializer(serializers.ModelSerializer[Plan]):
    class Meta:
        model = Plan
        fields = ("id", "name", "author", "saved_at", "version", "accepted", "waitlisted", "certainty")


class PlanAnswerSerializer(AnswerSerializer):
    plan = PlanSerializer()


class PlannerView(View):
    def get_queryset(self) -> QuerySet[Plan]:
        scope = self.scope()
        return access.plans(self.user).filter(department=scope.department, year=scope.year).order_by("-saved_at")

    def draft(self, planner: Planner, data: dict[str, Any]) -> Draft:
        rows = [(0, ["applicant"]), *((i, [number]) for i, number in enumerate(data["order"], 1))]
        try:
            order = orders.read_order(rows, planner.applicants["number"].tolist())
        except Refused as refusal:
            raise serializers.ValidationError({"order": str(refusal).splitlines()}) from refusal
        return Draft(order, data["accepted"], data["waitlisted"], data["certainty"])

    def answer(self, planner: Planner, draft: Draft) -> dict[str, Any]:
        answer = planner.answer(draft)
        rows = answer["rows"][["number", "name", "decision", "position", "probability", "reached"]]
        planner.scope.record(Action.VIEWED, "planner")
        return answer | {"rows": tables.records(rows.rename(columns={"number": "applicant"}))}

    def show(self, plan: Plan, status: int = 200) -> Response:
        planner = Planner(self.scope())
        return Response(
            self.answer(planner, planner.current(plan)) | {"plan": PlanSerializer(plan).data}, status=status
        )


class TryPlan(PlannerView):
    """What an order of merit would fill, without saving it."""

    @extend_schema(request=DraftSerializer, responses=AnswerSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        planner = Planner(self.scope())
        return Response(self.answer(planner, self.draft(planner, DraftSerializer.read(request.data))))


class Plans(mixins.ListModelMixin, PlannerView):
    serializer_class = PlanSerializer
    queryset = Plan.objects.none()  # for the schema

    def get(self, request: Request, **path: Any) -> Response:
        return self.list(request)

    @extend_schema(request=NewPlanSerializer, responses={201: PlanAnswerSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        planner, data = Planner(self.scope()), NewPlanSerializer.read(request.data)
        return self.show(planner.save(self.draft(planner, data), data["name"]), 201)


class PlanDetail(PlannerView):
    serializer_class = PlanAnswerSerializer

    def get(self, request: Request, plan_id: int, **path: Any) -> Response:
        return self.show(get_object_or_404(self.get_queryset(), id=plan_id))

    @extend_schema(request=ChangedPlanSerializer)
    def put(self, request: Request, plan_id: int, **path: Any) -> Response:
        plan = get_object_or_404(self.get_queryset(), id=plan_id)
        planner, data = Planner(self.scope()), ChangedPlanSerializer.read(request.data)
        return self.show(planner.save(self.draft(planner, data), data["name"], plan, data["version"]))
