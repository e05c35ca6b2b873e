from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts.audit import Action
from admissions.api.base import Plain, RunQuery, View


class WorkingsSerializer(Plain):
    method = serializers.CharField()
    gap = serializers.CharField(help_text="Why this method has no ranking here, or empty.")
    summary = serializers.JSONField(help_text="Includes the department's back-test.")
    report = serializers.JSONField(help_text="For the paper's variants: every system, and each combination's winners.")


class Workings(View):
    """How one method came to a department's ranking."""

    serializer_class = WorkingsSerializer

    @extend_schema(parameters=[RunQuery])
    def get(self, request: Request, **path: Any) -> Response:
        scope = self.scope()
        if scope.method not in scope.rankings:
            raise NotFound
        scope.record(Action.VIEWED, "workings")
        return Response(WorkingsSerializer(scope.rankings[scope.method]).data)
