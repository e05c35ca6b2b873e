from typing import Any

from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.accounts.audit import Action
from admissions.api.base import RunQuery, View, respond
from admissions.api.schema import answers
from admissions.models.run_results import RankingSummary
from modeling.paper.report import PaperReport


class Workings(Struct, frozen=True):
    """How one method came to a department's ranking. `gap` says why it has none, or is empty."""

    method: str
    gap: str
    summary: RankingSummary
    report: PaperReport


class WorkingsView(View):
    """How one method came to a department's ranking."""

    @extend_schema(parameters=[RunQuery], responses=answers(Workings))
    def get(self, request: Request, **path: Any) -> Response:
        scope = self.scope()
        if (ranking := scope.rankings.get(scope.method)) is None:
            raise NotFound
        scope.record(Action.VIEWED, "workings")
        return respond(Workings(ranking.method, ranking.gap, ranking.summary, ranking.report))
