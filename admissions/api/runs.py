from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts import access
from admissions.api.base import Input, OfficeReadsAdminWrites, View, YearField, respond
from admissions.api.schema import ResultField, answers, schema_of
from admissions.core import formats
from admissions.models import Method, Run
from admissions.models.run_results import RunInputs
from admissions.reports.paper import PaperComparison, compare_with_paper
from admissions.runs import control
from admissions.runs.deletion import delete_run
from admissions.runs.outcomes import evaluate_against_outcomes
from admissions.runs.progress import RunFailure, RunProgress, failures_of, progress_of
from admissions.runs.settings import ADJUSTABLE, TRAINABLE, Setting
from admissions.runs.staleness import is_stale
from admissions.seats import publishing
from modeling.results import Evaluation, UniversityMeasures
from modeling.settings import Settings


def _setting_field(setting: Setting) -> serializers.Field:
    options: dict[str, Any] = {"required": False, "help_text": setting.label}
    if setting.kind is tuple:
        return serializers.ListField(child=serializers.IntegerField(), **options)
    kinds = {float: serializers.FloatField, int: serializers.IntegerField, bool: serializers.BooleanField}
    return kinds[setting.kind](**options)


class NewRunSerializer(Input):
    year = YearField()
    method = serializers.ChoiceField([method.value for method in TRAINABLE], default=None, allow_null=True)

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {setting.name: _setting_field(setting) for setting in ADJUSTABLE}


class PublishSerializer(Input):
    accept_failures = serializers.BooleanField(default=False, help_text="Needed for a run that has `failures`.")


class RunSerializer(serializers.ModelSerializer[Run]):
    methods = serializers.ListField(child=serializers.ChoiceField(Method.values))
    settings = ResultField(Settings)

    class Meta:
        model = Run
        fields = (
            *("id", "year", "state", "published", "owner", "created_at", "finished_at"),
            *("methods", "lead", "settings", "version"),
        )


class RunDetailSerializer(RunSerializer):
    inputs = ResultField(RunInputs, optional=True)
    backtest = ResultField(dict[str, UniversityMeasures], help_text="By method.")
    progress = serializers.SerializerMethodField()
    failures = serializers.SerializerMethodField()
    stale = serializers.SerializerMethodField(help_text="Whether the data has changed since.")

    class Meta:
        model = Run
        fields = (*RunSerializer.Meta.fields, "inputs", "backtest", "progress", "failures", "stale")

    @extend_schema_field(schema_of(RunProgress))
    def get_progress(self, run: Run) -> object:
        return formats.to_plain(progress_of(run))

    @extend_schema_field(schema_of(list[RunFailure]))
    def get_failures(self, run: Run) -> object:
        return formats.to_plain(failures_of(run))

    def get_stale(self, run: Run) -> bool:
        return is_stale(run)


class Runs(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.ViewSetMixin, View):
    """Start a run, poll until `state` is `finished`, and publish it."""

    permission_classes = [OfficeReadsAdminWrites]

    def get_queryset(self) -> QuerySet[Run]:
        return access.visible_runs(self.user).order_by("-id")

    def get_serializer_class(self) -> type[RunSerializer]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    def get_finished_run(self) -> Run:
        return get_object_or_404(access.finished_runs(self.user), id=self.get_object().id)

    @extend_schema(request=NewRunSerializer, responses={202: RunDetailSerializer})
    def create(self, request: Request) -> Response:
        asked = NewRunSerializer.read(request.data)
        run = control.start(asked["year"], asked["method"], self.user.email, asked)
        return Response(RunDetailSerializer(run).data, status=202)

    @extend_schema(request=PublishSerializer)
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: str) -> Response:
        publishing.publish(self.get_object(), self.user.email, PublishSerializer.read(request.data)["accept_failures"])
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        control.cancel(self.get_object(), self.user.email)
        return self.retrieve(request)

    def destroy(self, request: Request, pk: str) -> Response:
        """Any run that has ended, but for the published one."""
        delete_run(self.get_object(), self.user.email)
        return Response(status=204)

    @extend_schema(responses=answers(PaperComparison))
    @action(detail=True)
    def paper(self, request: Request, pk: str) -> Response:
        """For each of the paper's variants: MP and trends by department, and Table 13."""
        return respond(compare_with_paper(self.get_finished_run()))

    @extend_schema(responses=answers(dict[str, Evaluation]))
    @action(detail=True)
    def outcome(self, request: Request, pk: str) -> Response:
        """How each method fared against its year's outcomes; empty until they are in."""
        return respond(evaluate_against_outcomes(self.get_finished_run()))
