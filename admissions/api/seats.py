from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts import access, audit
from admissions.api.base import Office, RunQuery, View
from admissions.api.rankings import ranking_of
from admissions.api.schema import PAGING, Page, answers
from admissions.core import formats
from admissions.models import Run, Year
from admissions.seats.dashboard import regular_and_extra
from admissions.seats.depths import Depth, forecast_by_depth
from admissions.seats.loading import load_intake
from admissions.seats.outlook import DepartmentOutlook, OutlookTotal, outlook_of, outlook_total
from admissions.seats.results import DepartmentResult, results_of


class Depths(View):
    """The forecast at each depth of a department's loaded list."""

    @extend_schema(parameters=[RunQuery, *PAGING], responses=answers(Page[Depth]))
    def get(self, request: Request, **path: Any) -> Response:
        scope = self.scope()
        intake = load_intake(scope.department, scope.year, scope.run, ranking_of(scope))
        scope.record(audit.Action.VIEWED, "forecast")
        return self.respond_with_page(forecast_by_depth(intake))


class YearReport(View):
    permission_classes = [Office]

    def look_at_run(self, year: int, subject: str) -> Run:
        """Looking goes on the audit log."""
        if (run := access.run_to_show(self.user, year)) is None:
            raise NotFound
        audit.record(self.user.email, audit.Action.VIEWED, subject, year=year)
        return run


class OutlookPage(Page[DepartmentOutlook], frozen=True):
    """The regular seats, with their `total` over all pages. Every page has the `extra` quotas."""

    total: OutlookTotal
    extra: tuple[DepartmentOutlook, ...]


class ResultsPage(Page[DepartmentResult], frozen=True):
    """The regular seats, and on every page the `extra` quotas. Both are empty until some outcomes are known."""

    extra: tuple[DepartmentResult, ...]


class Seats(YearReport):
    """Each department's risk of a shortfall, worst first."""

    @extend_schema(parameters=PAGING, responses=answers(OutlookPage))
    def get(self, request: Request, year: int) -> Response:
        departments, extra = regular_and_extra(outlook_of(self.look_at_run(year, "seats")))
        response = self.respond_with_page(departments)
        response.data |= formats.to_plain({"total": outlook_total(departments), "extra": extra})
        return response


class Results(YearReport):
    """Forecast against fact."""

    @extend_schema(parameters=PAGING, responses=answers(ResultsPage))
    def get(self, request: Request, year: int) -> Response:
        get_object_or_404(Year, year=year)
        audit.record(self.user.email, audit.Action.VIEWED, "results", year=year)
        results = results_of(year, access.run_to_show(self.user, year))
        departments, extra = regular_and_extra(results if any(row.placed is not None for row in results) else [])
        response = self.respond_with_page(departments)
        response.data["extra"] = formats.to_plain(extra)
        return response
