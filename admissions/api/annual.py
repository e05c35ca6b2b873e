from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts import audit
from admissions.api.base import Input, Office, View, respond
from admissions.api.schema import answers
from admissions.models import Year
from admissions.reports.annual.units import UNIVERSITY, AnnualReport, UnitReport


class UnitQuery(Input):
    unit = serializers.CharField(default=UNIVERSITY, help_text="The `key` of one of the university's `parts`.")


class Report(View):
    """The year's report of the university, a college or a department. What is not wholly known is null."""

    permission_classes = [Office]

    @extend_schema(parameters=[UnitQuery], responses=answers(UnitReport))
    def get(self, request: Request, year: int) -> Response:
        get_object_or_404(Year, year=year)
        if (report := AnnualReport(year).of_unit(UnitQuery.read(request.query_params)["unit"])) is None:
            raise NotFound
        audit.record(self.user.email, audit.Action.VIEWED, "report", year=year)
        return respond(report)
