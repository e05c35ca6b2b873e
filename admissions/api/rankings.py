from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts.audit import Action
from admissions.api.base import Plain, RunQuery, View
from admissions.models import Choice, Decision, Department, Ranking
from admissions.reports.explanations import explanation
from admissions.runs import rankings
from admissions.runs.scope import Scope, departments_in


class DepartmentSerializer(serializers.ModelSerializer[Department]):
    years = serializers.SlugRelatedField(source="spellings", slug_field="year", many=True, read_only=True)  # type: ignore[var-annotated]

    class Meta:
        model = Department
        fields = ("id", "name", "parent", "college", "domain", "subdomain", "years")


class Departments(mixins.ListModelMixin, View):
    """The departments that you may see."""

    serializer_class = DepartmentSerializer

    def get_queryset(self) -> QuerySet[Department]:
        return departments_in(self.user).prefetch_related("spellings")

    def get(self, request: Request) -> Response:
        return self.list(request)


class RankingQuery(Plain):
    search = serializers.CharField(required=False, allow_blank=True)
    level = serializers.IntegerField(required=False, min_value=1, max_value=5)
    decision = serializers.ChoiceField([*Decision.values, "undecided"], required=False)
    sort = serializers.ChoiceField([sign + name for name in rankings.SORTS for sign in ("", "-")], required=False)


class ScoreSerializer(Plain):
    id = serializers.IntegerField(source="applicant")
    applicant = serializers.CharField(source="number")
    name = serializers.CharField()
    rank = serializers.IntegerField()
    probability = serializers.FloatField(
        help_text="The chance of enrolling here if offered a seat; no measure of merit."
    )
    matching_level = serializers.IntegerField(source="level")
    score = serializers.FloatField()
    method = serializers.CharField()
    decision = serializers.CharField()
    position = serializers.IntegerField(allow_null=True)
    pool = serializers.CharField()


def ranking_of(scope: Scope) -> Ranking:
    if scope.ranking is None:
        raise NotFound(
            _("Save an order of merit first.") if scope.withheld else _("There is no published ranking for this year.")
        )
    return scope.ranking


class RankedList(View):
    """A department's applicants, likeliest to enrol first."""

    serializer_class = ScoreSerializer

    @extend_schema(parameters=[RunQuery, RankingQuery], responses=ScoreSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        scope = self.scope()
        rows = rankings.narrowed(rankings.scores([ranking_of(scope)]), **RankingQuery.read(request.query_params))
        scope.record(Action.VIEWED, "ranking")
        return self.get_paginated_response(
            ScoreSerializer(self.paginate_queryset(rows.values(*rankings.FIELDS)), many=True).data
        )


class ChoiceSerializer(serializers.ModelSerializer[Choice]):
    institution = serializers.CharField(source="department.institution.name")
    department = serializers.CharField(source="department.name")

    class Meta:
        model = Choice
        fields = ("institution", "department", "decision", "position", "pool", "enrolled")


class ApplicantSerializer(Plain):
    applicant = serializers.CharField()
    name = serializers.CharField()
    probability = serializers.FloatField(allow_null=True)
    explanation = serializers.JSONField(allow_null=True, help_text="The choice model's `reasons` and `elsewhere`.")
    choices = ChoiceSerializer(many=True)


class ApplicantDetail(View):
    """One applicant's list and, where there is a ranking, the reasons for their probability."""

    serializer_class = ApplicantSerializer

    @extend_schema(parameters=[RunQuery])
    def get(self, request: Request, applicant_id: int, **path: Any) -> Response:
        person, score, choices = self.scope().applicant(applicant_id)
        found = {"applicant": person.number, "name": person.name, "choices": choices}
        return Response(
            ApplicantSerializer(
                found | {"probability": score and score.probability, "explanation": score and explanation(score)}
            ).data
        )
