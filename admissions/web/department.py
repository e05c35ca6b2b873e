"""The frame that all of a department's pages share."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import render

from admissions.accounts import access
from admissions.runs.scope import Scope
from admissions.web.guards import Request


def kept_query(request: Request) -> str:
    """What a link to another of the department's pages carries along: the run and the method being looked at."""
    kept = {name: value for name, value in request.GET.items() if name in ("run", "method")}
    return f"?{urlencode(kept)}" if kept else ""


def department_page(request: Request, template: str, scope: Scope, tab: str, **context: Any) -> HttpResponse:
    """A page under a department's heading, with the ways to its other years and to the person's other departments."""
    frame = {
        "scope": scope,
        "tab": tab,
        "keep": kept_query(request),
        "departments": access.departments_in_use(request.user, scope.year).values("id", "name"),
        "years": scope.department.spellings.order_by("-year").values_list("year", flat=True),
    }
    return render(request, template, frame | context)


def unranked_page(request: Request, scope: Scope, tab: str) -> HttpResponse:
    return department_page(request, "department/unranked.html", scope, tab, applications=scope.applications.count())
