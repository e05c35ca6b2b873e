"""A committee's ranked list, and an applicant's page."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_tables2 import RequestConfig

from admissions.accounts import access
from admissions.accounts.audit import Action
from admissions.catalogue import places
from admissions.core.calendar import local_year
from admissions.models import Applicant, Ranking, Spelling, Year
from admissions.reports.explanations import explain_score
from admissions.reports.ranked_list import ScoreFilter, ranked_scores, search_scores
from admissions.reports.trust import Trust, trust_sentences
from admissions.reports.waitlists import simulated_waitlist
from admissions.runs.scope import Scope
from admissions.web.department import department_page, kept_query, unranked_page
from admissions.web.downloads import download
from admissions.web.guards import Request, for_everyone
from admissions.web.queries import filtered, requested_scope, search_box
from admissions.web.tables.rankings import ChoiceListTable, RankingTable, UnscoredTable
from admissions.web.wording import NOT_MERIT, PIECE_FAILED

PAGE_SIZE = 100


class RankingFilter(ScoreFilter):
    q = search_box(gettext_lazy("Exam number or name"), search_scores)


@for_everyone
def home(request: Request) -> HttpResponse:
    """A member lands on their department in its newest published year, and the office on the newest year."""
    if request.user.is_office:
        newest = Year.objects.order_by("year").last()
        return redirect("year", newest.year) if newest else redirect("data")
    departments = access.departments_in_use(request.user)
    department_years = Spelling.objects.filter(department__in=departments).order_by("-year", "department__name")
    published = department_years.filter(year__in=access.visible_runs(request.user).values("year"))
    if landing := published.first() or department_years.first():
        return redirect("ranking", landing.department_id, landing.year)
    return render(request, "no_department.html")


def _requested_list(request: Request, ranking: Ranking) -> tuple[RankingFilter, RankingTable]:
    filters = RankingFilter(request.GET, ranked_scores([ranking]))
    table = RankingTable(filtered(filters), query=kept_query(request))
    return filters, RequestConfig(request, paginate=False).configure(table)


@for_everyone
def ranking(request: Request, department_id: int, year: int) -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    if not (scope.ranking and scope.run):
        return _applicants_page(request, scope)
    filters, table = _requested_list(request, scope.ranking)
    printing = "print" in request.GET
    asked_for = scope.rankings.get(scope.method)
    asked = filters.form.cleaned_data
    unscored = (
        [] if asked["level"] or asked["decision"] else list(scope.unscored.filter(Applicant.matching(asked["q"])))
    )
    if unscored:
        table.empty_text = None
    scope.record(Action.VIEWED, "ranking")
    return department_page(
        request,
        "department/ranking.html",
        scope,
        "ranking",
        filters=filters.form,
        table=table if printing else table.paged(request, PAGE_SIZE),
        printing=printing,
        unscored_table=UnscoredTable(unscored, query=kept_query(request)),
        applications=scope.applicant_ids.count(),
        absent=scope.absent_ids.count(),
        trust=trust_sentences(Trust.of(scope.ranking, scope.run)),
        depth=simulated_waitlist(scope),
        gap=asked_for.gap if asked_for else PIECE_FAILED,
    )


def _applicants_page(request: Request, scope: Scope) -> HttpResponse:
    """Before any run, or under Merit first: by exam number, with nothing of a model's."""
    search = request.GET.get("q", "").strip()
    people = Applicant.objects.filter(Applicant.matching(search), id__in=scope.applicant_ids).order_by("number")
    scope.record(Action.VIEWED, "applicants")
    table = UnscoredTable(people, exclude=["probability"]).paged(request, PAGE_SIZE)
    return unranked_page(request, scope, "ranking", applicants_table=table, search=search)


@for_everyone
def ranking_download(request: Request, department_id: int, year: int, extension: str) -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    if not scope.ranking:
        raise Http404
    _filters, table = _requested_list(request, scope.ranking)
    response = download(
        f"{scope.department.name} {local_year(year)}", extension, {_("Ranking"): table.as_sheet()}, NOT_MERIT
    )
    scope.record(Action.DOWNLOADED, "ranking")
    return response


@for_everyone
def applicant(request: Request, department_id: int, year: int, applicant_id: int) -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    record = scope.look_at_applicant(applicant_id)
    return department_page(
        request,
        "department/applicant.html",
        scope,
        "ranking",
        person=record.applicant,
        score=record.score,
        is_absent=scope.absent_ids.filter(applicant=applicant_id).exists(),
        why=explain_score(record.score),
        choices=ChoiceListTable(record.choices, department_id=department_id),
        county=places.county(record.applicant.location),
    )


@for_everyone
def about(request: Request) -> HttpResponse:
    return render(request, "about.html")
