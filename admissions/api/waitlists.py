from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts.audit import Action
from admissions.api.base import Input, RunQuery, View, respond
from admissions.api.schema import PAGING, Page, Refusal, answers
from admissions.api.seats import YearReport
from admissions.models.countries import Waitlist
from admissions.reports.waitlists import DepartmentWaitlists, department_waitlists
from admissions.seats.waitlists import LARGEST_QUOTA, QuotaEffect, effects_of_quota, waitlists_of


class WaitlistsQuery(Input):
    all = serializers.BooleanField(default=False, help_text="Every rival too, if the run had the whole country.")


class QuotaQuery(Input):
    department = serializers.IntegerField()
    quota = serializers.IntegerField(min_value=0, max_value=LARGEST_QUOTA)


class Waitlists(YearReport):
    """How deep each wait list will go."""

    @extend_schema(parameters=[WaitlistsQuery, *PAGING], responses=answers(Page[Waitlist]))
    def get(self, request: Request, year: int) -> Response:
        with_rivals = WaitlistsQuery.read(request.query_params)["all"]
        return self.respond_with_page(waitlists_of(self.look_at_run(year, "waitlists"), with_rivals))


class AnotherQuota(YearReport):
    """What another quota would do to one department, and to those others of ours that it moves."""

    @extend_schema(parameters=[QuotaQuery], responses=answers(list[QuotaEffect]) | answers(Refusal, 409))
    def get(self, request: Request, year: int) -> Response:
        asked = QuotaQuery.read(request.query_params)
        return respond(effects_of_quota(self.look_at_run(year, "waitlists"), asked["department"], asked["quota"]))


class OfDepartment(View):
    """How deep a department's list will go, and its main rivals'."""

    @extend_schema(parameters=[RunQuery], responses=answers(DepartmentWaitlists))
    def get(self, request: Request, **path: Any) -> Response:
        scope = self.scope()
        scope.record(Action.VIEWED, "waitlists")
        return respond(department_waitlists(scope))
