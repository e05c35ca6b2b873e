"""The published method's workings, for one department and for the university."""

from django.http import Http404, HttpResponse
from django.shortcuts import render

from admissions.accounts.audit import Action
from admissions.models import Ranking
from admissions.reports.paper import compare_with_paper
from admissions.reports.workings import coefficient_estimates
from admissions.runs.outcomes import department_outcomes
from admissions.runs.scope import Scope
from admissions.web.charts import paper as charts
from admissions.web.charts.backtest import enrolled_by_level
from admissions.web.department import department_page, unranked_page
from admissions.web.guards import Request, for_everyone, for_office
from admissions.web.queries import choice_param, requested_scope
from admissions.web.tables.paper import EstimatesTable, SystemsTable, VariantsTable, WinnersTable
from admissions.web.views.runs import finished_run, run_page
from modeling.paper.report import PaperReport, Winner
from modeling.settings import PAPER_VARIANTS


def _variants(scope: Scope) -> dict[str, Ranking]:
    return {method: scope.rankings[method] for method in PAPER_VARIANTS if method in scope.rankings}


def _requested_variant(scope: Scope) -> Ranking | None:
    variants = _variants(scope)
    return variants.get(scope.method) or next(iter(variants.values()), None)


def _requested_winner(request: Request, report: PaperReport) -> Winner:
    """By default the first of the chosen combination."""
    combination = choice_param(request, "combination", report.combinations, report.combination or "")
    by_metric = {winner.metric: winner for winner in report.combinations[combination].winners}
    return by_metric[choice_param(request, "winner", by_metric, next(iter(by_metric)))]


@for_everyone
def workings(request: Request, department_id: int, year: int) -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    if (ranking := _requested_variant(scope)) is None:
        return unranked_page(request, scope, "trust")
    scope.record(Action.VIEWED, "workings")
    return department_page(
        request,
        "department/workings.html",
        scope,
        "trust",
        ranking=ranking,
        variants=list(_variants(scope)),
        report=ranking.report,
        systems_table=SystemsTable(ranking.report.systems),
        **({} if ranking.gap else _winners_context(request, ranking)),
    )


def _winners_context(request: Request, ranking: Ranking) -> dict[str, object]:
    report = ranking.report
    winner = _requested_winner(request, report)
    combination = report.combinations[winner.combination]
    # A matrix's two metrics pick the same system.
    by_matrix = list({each.matrix_name: each for each in combination.winners}.values())

    assert report.criteria_year is not None
    enrolled = {report.criteria_year: combination.by_level}
    outcome = None
    if winner.combination == report.combination:  # only the chosen one scored the year
        outcome = department_outcomes(ranking.run, ranking.method).get(ranking.department_id)
    if outcome:
        enrolled[ranking.run.year] = outcome.by_level
    return {
        "winner": winner,
        "winners_table": WinnersTable(combination.winners, query=request.GET, chosen=winner),
        "by_matrix": by_matrix,
        "outcome": outcome,
        "levels_chart": enrolled_by_level(enrolled),
        "roc_chart": charts.roc(by_matrix),
        "weights_chart": charts.weights(combination.winners),
        "coefficients_chart": charts.coefficients(winner),
    }


@for_everyone
def standard_errors(request: Request, department_id: int, year: int) -> HttpResponse:
    """The workings page asks for these, and puts them in place."""
    scope = requested_scope(request, department_id, year)
    if (ranking := _requested_variant(scope)) is None or ranking.gap:
        raise Http404
    estimates = coefficient_estimates(ranking, _requested_winner(request, ranking.report))
    scope.record(Action.VIEWED, "workings")
    return render(request, "department/standard_errors.html", {"table": estimates and EstimatesTable(estimates)})


@for_office
def comparison(request: Request, run_id: int) -> HttpResponse:
    run = finished_run(request, run_id)
    variants = compare_with_paper(run).variants
    if not variants:
        raise Http404
    by_method = {variant.method: variant for variant in variants}
    variant = by_method[choice_param(request, "method", by_method, variants[0].method)]
    return run_page(
        request,
        "runs/paper.html",
        run,
        "paper",
        variant=variant,
        methods=list(by_method),
        variants_table=VariantsTable(variants),
        performances_chart=charts.performances(variants, run.year),
        trends_chart=charts.trends(variant, run.year),
    )
