"""What the API's views share."""

from typing import Any, cast

from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme  # noqa: F401  (describes tokens in the schema)
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from admissions.accounts import access
from admissions.models import Method, User
from admissions.runs.scope import Scope


class Office(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return access.is_office(request.user)


class OfficeReadsAdminWrites(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return (access.is_office if request.method in SAFE_METHODS else access.is_admin)(request.user)


class Plain(serializers.Serializer):
    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class RunQuery(Plain):
    run = serializers.IntegerField(required=False, help_text="Default: the published run.")
    method = serializers.ChoiceField(
        Method.values, required=False, help_text="Default: the one that committees see first."
    )


class View(GenericAPIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def scope(self) -> Scope:
        query = RunQuery.read(self.request.query_params)
        return Scope.of(
            self.user, self.kwargs["department_id"], self.kwargs["year"], query.get("run"), query.get("method", "")
        )
