"""A committee's ranked list, and an applicant's page."""

from typing import Any

from django.db.models import F, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from admissions import access
from admissions.audit import Action
from admissions.catalogue import places
from admissions.models import Decision, Spelling, Year
from admissions.reports import exports
from admissions.reports.scope import Scope, departments_in
from admissions.runs import rankings
from admissions.runs.control import is_stale
from admissions.web.base import NOT_MERIT, Request, department_page, download, for_everyone, number, page_of, scope_of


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
    applications = scope.applications.count()
    if not (scope.ranking and scope.run):
        return department_page(request, "department/unranked.html", scope, tab="ranking", applications=applications)
    scope.record(Action.VIEWED, "ranking")
    printing = "print" in request.GET
    return department_page(
        request,
        "department/ranking.html",
        scope,
        tab="ranking",
        page=page_of(request, _rows(request, scope).values(*rankings.FIELDS), 10**6 if printing else 100),
        printing=printing,
        applications=applications,
        decisions=Decision.choices,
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
    score = (
        scope.ranking.scores.select_related("applicant").filter(applicant=applicant_id).first()
        if scope.ranking
        else None
    )
    person = (
        score.applicant
        if score
        else get_object_or_404(access.applicants(request.user, scope.department), id=applicant_id, year=year)
    )
    scope.record(Action.VIEWED, "applicant", applicant=person)
    # By name: the order of the rows must not pass for the applicant's own order, which nobody here knows.
    choices = person.choices.select_related("department__institution").order_by(
        F("department__institution__ours").desc(), "department__institution__name", "department__name"
    )
    return department_page(
        request,
        "department/applicant.html",
        scope,
        tab="ranking",
        person=person,
        score=score,
        choices=choices,
        county=places.county(person.location),
    )


@for_everyone
def about(request: Request) -> HttpResponse:
    return render(request, "about.html")
