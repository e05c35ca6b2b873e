from typing import Any

import django_filters
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters.utils import translate_validation
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework import mixins, serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts import access
from admissions.accounts.audit import Action
from admissions.api.base import RunQuery, View
from admissions.api.schema import PAGING, Page, ResultField, answers
from admissions.core import formats
from admissions.models import Applicant, Choice, Department, Ranking
from admissions.reports.explanations import ReadableExplanation, explain_score
from admissions.reports.ranked_list import (
    SORTS,
    RankedApplicant,
    RankedApplicants,
    ScoreFilter,
    ranked_scores,
    search_scores,
    sort_scores,
)
from admissions.runs.scope import Scope


class DepartmentSerializer(serializers.ModelSerializer[Department]):
    years = serializers.SlugRelatedField(source="spellings", slug_field="year", many=True, read_only=True)  # type: ignore[var-annotated]

    class Meta:
        model = Department
        fields = ("id", "name", "parent", "college", "domain", "subdomain", "years")


class Departments(mixins.ListModelMixin, View):
    """The departments that you may see."""

    serializer_class = DepartmentSerializer

    def get_queryset(self) -> QuerySet[Department]:
        return access.departments_in_use(self.user).prefetch_related("spellings")

    def get(self, request: Request) -> Response:
        return self.list(request)


def ranking_of(scope: Scope) -> Ranking:
    if scope.ranking:
        return scope.ranking
    if scope.withheld:
        raise NotFound(_("Load the department's scores, or save a full order of merit, first."))
    raise NotFound(_("There is no published ranking for this year."))


class RankingQuery(ScoreFilter):
    search = django_filters.CharFilter(method=search_scores)
    sort = django_filters.ChoiceFilter(
        choices=[(sign + name, sign + name) for name in SORTS for sign in ("", "-")], method="in_order"
    )

    def in_order(self, scores: QuerySet[Any], _filter_name: str, sort: str) -> QuerySet[Any]:
        return sort_scores(scores, sort.removeprefix("-"), is_descending=sort.startswith("-"))

    @classmethod
    def parameters(cls) -> list[OpenApiParameter]:
        """For the schema."""
        described = []
        for name, each in cls.base_filters.items():
            values = [value for value, _label in getattr(each.field, "choices", ()) if value != ""]
            described.append(OpenApiParameter(name, type(values[0]) if values else str, enum=values or None))
        return described


class Unscored(Struct, frozen=True):
    """Somebody who was added after the run."""

    id: int
    applicant: str
    name: str


class RankedPage(Page[RankedApplicant], frozen=True):
    """Absentees are left out. Every page has the `unscored` who match the search."""

    unscored: tuple[Unscored, ...]


class RankedList(View):
    """A department's applicants, likeliest to enrol first."""

    @extend_schema(parameters=[RunQuery, *RankingQuery.parameters(), *PAGING], responses=answers(RankedPage))
    def get(self, request: Request, **path: Any) -> Response:
        scope = self.scope()
        query = RankingQuery(request.query_params, ranked_scores([ranking_of(scope)]))
        if not query.is_valid():
            raise translate_validation(query.errors)
        scope.record(Action.VIEWED, "ranking")
        response = self.respond_with_page(RankedApplicants(query.qs))
        unscored = scope.unscored.filter(Applicant.matching(query.form.cleaned_data["search"]))
        response.data["unscored"] = formats.to_plain(
            [Unscored(*row) for row in unscored.values_list("id", "number", "name")]
        )
        return response


class ChoiceSerializer(serializers.ModelSerializer[Choice]):
    institution = serializers.CharField(source="department.institution.name")
    department = serializers.CharField(source="department.name")

    class Meta:
        model = Choice
        fields = ("institution", "department", "decision", "position", "pool", "enrolled")


class ApplicantSerializer(serializers.Serializer):
    applicant = serializers.CharField(source="record.applicant.number")
    name = serializers.CharField(source="record.applicant.name")
    probability = serializers.FloatField(source="record.score.probability", allow_null=True)
    explanation = ResultField(ReadableExplanation | None)
    choices = ChoiceSerializer(source="record.choices", many=True)


class ApplicantDetail(View):
    """One applicant's list and, where there is a ranking, the reasons for their probability."""

    serializer_class = ApplicantSerializer

    @extend_schema(parameters=[RunQuery])
    def get(self, request: Request, applicant_id: int, **path: Any) -> Response:
        record = self.scope().look_at_applicant(applicant_id)
        return Response(ApplicantSerializer({"record": record, "explanation": explain_score(record.score)}).data)
