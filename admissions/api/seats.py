from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts import audit
from admissions.api.base import Office, Plain, RunQuery, View
from admissions.api.rankings import ranking_of
from admissions.reports import rivals, seats, tables
from admissions.runs.scope import visible_run


class DepthSerializer(Plain):
    offers = serializers.IntegerField()
    expected = serializers.FloatField(help_text="Of the first `offers`, how many would enrol; not capped at the quota.")
    low = serializers.IntegerField()
    high = serializers.IntegerField()
    chance_full = serializers.FloatField()
    quota = serializers.IntegerField()


class Depths(View):
    """The forecast at each depth of a department's loaded list."""

    serializer_class = DepthSerializer

    @extend_schema(parameters=[RunQuery], responses=DepthSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        scope = self.scope()
        ranking = ranking_of(scope)
        rows: Any = tables.records(seats.by_depth(ranking.run, [ranking]))
        scope.record(audit.Action.VIEWED, "forecast")
        return self.get_paginated_response(DepthSerializer(self.paginate_queryset(rows), many=True).data)


class Overview(View):
    """`seats`: each department's risk of a shortfall, worst first. `calls`: whom to phone. `results`: forecast against fact."""

    permission_classes = [Office]

    @extend_schema(responses=dict)
    def get(self, request: Request, year: int, part: str) -> Response:
        if (run := visible_run(self.user, year)) is None:
            raise NotFound
        rows: Any = seats.overview(run, part)
        audit.record(self.user.email, audit.Action.VIEWED, part, year=year)
        response = self.get_paginated_response(self.paginate_queryset(rows))
        if part == "seats":
            response.data["total"] = seats.totals(rows, "quota", "seats", "shortfall")
        return response


def _rivals(year: int, department: int | None) -> Response:
    if (found := rivals.report(year, department)) is None:
        raise NotFound
    return Response(found | {name: tables.records(found[name]) for name in ("rivals", "years")})


class UniversityRivals(View):
    permission_classes = [Office]

    @extend_schema(responses=dict)
    def get(self, request: Request, year: int) -> Response:
        return _rivals(year, None)


class DepartmentRivals(View):
    @extend_schema(responses=dict)
    def get(self, request: Request, year: int, **path: Any) -> Response:
        return _rivals(year, self.scope().department.id)
