from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.api.base import Office, View, respond
from admissions.api.schema import answers
from admissions.reports.rivals import RivalsReport, rivals_report


def _respond_with_rivals(year: int, department_id: int | None) -> Response:
    if (report := rivals_report(year, department_id)) is None:
        raise NotFound
    return respond(report)


class UniversityRivals(View):
    """The schools that share our applicants."""

    permission_classes = [Office]

    @extend_schema(responses=answers(RivalsReport))
    def get(self, request: Request, year: int) -> Response:
        return _respond_with_rivals(year, None)


class DepartmentRivals(View):
    """The departments that share this one's applicants, our own included."""

    @extend_schema(responses=answers(RivalsReport))
    def get(self, request: Request, year: int, **path: Any) -> Response:
        return _respond_with_rivals(year, self.scope().department.id)
