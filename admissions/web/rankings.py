"""A committee's ranked list, and an applicant's page."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from admissions.accounts import access
from admissions.accounts.audit import Action
from admissions.catalogue import places
from admissions.models import Decision, Spelling, Year
from admissions.reports import explanations, exports
from admissions.runs import rankings
from admissions.runs.control import is_stale
from admissions.runs.scope import Scope, departments_in
from admissions.web.base import (
    NOT_MERIT,
    Request,
    department_page,
    download,
    for_everyone,
    number,
    page_of,
    scope_of,
    unranked,
)


@for_everyone
def home(request: Request) -> HttpResponse:
    """A member lands on their department in its newest published year, and the office on the newest year."""
    if request.user.is_office:
        newest = Year.objects.order_by("year").last()
        return redirect("year", newest.year) if newest else redirect("data")
    mine = Spelling.objects.filter(department__in=departments_in(request.user)).order_by("-year", "department__name")
    if found := mine.filter(year__in=access.runs(request.user).values("year")).first() or mine.first():
        return redirect("ranking", found.department_id, found.year)
    return render(request, "no_department.html")


def _rows(request: Request, scope: Scope) -> QuerySet[Any]:
    query = request.GET
    rows = rankings.scores([scope.ranking] if scope.ranking else [])
    return rankings.narrowed(
        rows, query.get("q", ""), number(request, "level"), query.get("decision", ""), query.get("sort", "")
    )


@for_everyone
def ranking(request: Request, department_id: int, year: int) -> HttpResponse:
    scope = scope_of(request, department_id, year)
    if not (scope.ranking and scope.run):
        return unranked(request, scope, "ranking")
    scope.record(Action.VIEWED, "ranking")
    printing = "print" in request.GET
    return department_page(
        request,
        "department/ranking.html",
        scope,
        tab="ranking",
        page=page_of(request, _rows(request, scope).values(*rankings.FIELDS), 10**6 if printing else 100),
        printing=printing,
        applications=scope.applications.count(),
        decisions=Decision.choices,
        trust=explanations.trust(scope.ranking, scope.run.inputs["replayed"]),
        stale=is_stale(scope.run),
        gap=scope.rankings[scope.method].gap if scope.method in scope.rankings else "failed",
    )


@for_everyone
def ranking_download(request: Request, department_id: int, year: int, extension: str) -> HttpResponse:
    scope = scope_of(request, department_id, year)
    if not (scope.ranking and scope.run):
        raise Http404
    table = exports.ranking_table(scope.run, rankings.as_frame(_rows(request, scope)))
    table["decision"] = table["decision"].map({name: str(label) for name, label in Decision.choices})
    response = download(f"{scope.department.name} {year}", extension, {_("Ranking"): table}, str(NOT_MERIT))
    scope.record(Action.DOWNLOADED, "ranking")
    return response


@for_everyone
def applicant(request: Request, department_id: int, year: int, applicant_id: int) -> HttpResponse:
    scope = scope_of(request, department_id, year)
    person, score, choices = scope.applicant(applicant_id)
    context: dict[str, Any] = {
        "person": person,
        "score": score,
        "choices": choices,
        "county": places.county(person.location),
    }
    why = score and explanations.explanation(score)
    return department_page(request, "department/applicant.html", scope, tab="ranking", why=why, **context)


@for_everyone
def about(request: Request) -> HttpResponse:
    return render(request, "about.html")
