"""The frame that all of a department's pages share."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import render

from admissions.accounts import access
from admissions.catalogue.links import read_links
from admissions.models import Spelling
from admissions.runs.scope import Scope
from admissions.runs.staleness import is_stale
from admissions.web.guards import Request
from modeling.market import ancestors, descendants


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
        "years": _other_years(scope),
        "stale": tab != "rivals" and scope.ranking is not None and scope.run is not None and is_stale(scope.run),
    }
    return render(request, template, frame | context)


def _other_years(scope: Scope) -> list[Spelling]:
    """The department's own years and, for the rest, those of the departments that it continues or goes on as."""
    links, department_id = read_links(), scope.department.id
    family = {department_id, *ancestors(links, department_id), *descendants(links, department_id)}
    visible = access.visible_departments(scope.user).filter(id__in=family)
    spellings = list(Spelling.objects.filter(department__in=visible).order_by("-year", "department_name"))
    own_years = {spelling.year for spelling in spellings if spelling.department_id == department_id}
    return [each for each in spellings if each.department_id == department_id or each.year not in own_years]


def unranked_page(request: Request, scope: Scope, tab: str, **context: Any) -> HttpResponse:
    return department_page(
        request, "department/unranked.html", scope, tab, applications=scope.applicant_ids.count(), **context
    )
