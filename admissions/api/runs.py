from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts import access
from admissions.api.base import OfficeReadsAdminWrites, Plain, View
from admissions.api.uploads import YearField
from admissions.models import Run
from admissions.reports.paper import comparison
from admissions.runs import control
from admissions.runs.outcomes import fared


class NewRunSerializer(Plain):
    year = YearField()
    method = serializers.ChoiceField([method.value for method in control.TRAINABLE], default=None, allow_null=True)
    min_auc = serializers.FloatField(required=False)
    min_hosmer_lemeshow = serializers.FloatField(required=False)
    quota_factor = serializers.FloatField(required=False)
    quota_with_waitlist = serializers.BooleanField(required=False)
    criteria_lag = serializers.IntegerField(required=False)
    modelling_lags = serializers.ListField(child=serializers.IntegerField(), required=False)


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = (
            "id",
            "year",
            "state",
            "published",
            "owner",
            "created_at",
            "finished_at",
            "methods",
            "lead",
            "settings",
            "version",
        )


class RunDetailSerializer(RunSerializer):
    progress = serializers.SerializerMethodField()
    failures = serializers.SerializerMethodField()
    stale = serializers.SerializerMethodField(help_text="Whether the data has changed since.")

    class Meta:
        model = Run
        fields = (*RunSerializer.Meta.fields, "inputs", "backtest", "progress", "failures", "stale")

    def get_progress(self, run: Run) -> dict[str, Any]:
        return control.progress(run)

    def get_failures(self, run: Run) -> list[dict[str, Any]]:
        return control.failures(run)

    def get_stale(self, run: Run) -> bool:
        return control.is_stale(run)


class Runs(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.ViewSetMixin, View):
    """Start a run, poll until `state` is `finished`, and publish it."""

    permission_classes = [OfficeReadsAdminWrites]

    def get_queryset(self) -> QuerySet[Run]:
        return access.runs(self.user).order_by("-id")

    def get_serializer_class(self) -> type[RunSerializer]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    @extend_schema(request=NewRunSerializer, responses={202: RunDetailSerializer})
    def create(self, request: Request) -> Response:
        run = control.start(owner=self.user.email, **NewRunSerializer.read(request.data))
        return Response(RunDetailSerializer(run).data, status=202)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: str) -> Response:
        control.publish(self.get_object(), self.user.email)
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        control.cancel(self.get_object(), self.user.email)
        return self.retrieve(request)

    def finished(self) -> Run:
        return get_object_or_404(Run, id=self.get_object().id, state=Run.State.FINISHED)

    @extend_schema(responses=dict)
    @action(detail=True)
    def paper(self, request: Request, pk: str) -> Response:
        """For each of the paper's variants: MP and trends by department, and Table 13."""
        return Response({"variants": comparison(self.finished())})

    @extend_schema(responses=dict)
    @action(detail=True)
    def outcome(self, request: Request, pk: str) -> Response:
        """How each method fared against its year's outcomes; empty until they are in."""
        return Response(fared(self.finished()))
