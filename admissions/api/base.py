"""What the API's views share."""

from typing import Any, cast

from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts import access
from admissions.core import formats
from admissions.imports.messages import Problem
from admissions.imports.understand import cells
from admissions.models import Method, User
from admissions.runs.scope import Scope


class Office(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return access.is_office(request.user)


class OfficeReadsAdminWrites(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return access.is_office(request.user) if request.method in SAFE_METHODS else access.is_admin(request.user)


class Input(serializers.Serializer):
    @classmethod
    def read(cls, data: Any) -> Any:
        """The valid values, by name. Anything else answers the request with a 400."""
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    @classmethod
    def read_changes(cls, data: Any) -> Any:
        """Only the values that were sent. In a form, a missing switch or map would otherwise count as off or empty."""
        values = cls.read(data)
        sent = {name.partition(".")[0] for name in data}
        return {name: value for name, value in values.items() if name in sent}


class YearField(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        try:
            return cells.year(str(data))
        except Problem:
            self.fail("invalid")


class RunQuery(Input):
    run = serializers.IntegerField(required=False, help_text="Default: the published run.")
    method = serializers.ChoiceField(
        Method.values, required=False, help_text="Default: the one that committees see first."
    )


def respond(result: object, status: int = 200) -> Response:
    return Response(formats.to_plain(result), status=status)


class View(GenericAPIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def scope(self) -> Scope:
        query = RunQuery.read(self.request.query_params)
        return Scope.of(
            self.user, self.kwargs["department_id"], self.kwargs["year"], query.get("run"), query.get("method", "")
        )

    def respond_with_page(self, rows: Any) -> Response:
        """A `Page` of typed results."""
        return self.get_paginated_response(formats.to_plain(self.paginate_queryset(rows)))
