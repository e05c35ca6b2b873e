"""A run's back-test, how the run itself fared, and how far a department can trust its list."""

from collections.abc import Callable, Mapping
from functools import partial

from django.http import HttpResponse

from admissions.models import Department, Method, Run
from admissions.reports.trust import Trust, trust_sentences
from admissions.runs.outcomes import department_backtests, evaluate_against_outcomes
from admissions.web.charts import backtest as charts
from admissions.web.department import department_page, unranked_page
from admissions.web.guards import Request, for_everyone, for_office
from admissions.web.queries import choice_param, requested_scope
from admissions.web.tables.runs import (
    DepartmentBacktest,
    DepartmentBacktestsTable,
    MethodMeasures,
    MethodsTable,
    UniversityMethodsTable,
)
from admissions.web.views.runs import finished_run, run_page
from modeling.results import DepartmentMeasures, UniversityMeasures


@for_office
def backtest(request: Request, run_id: int) -> HttpResponse:
    run = finished_run(request, run_id)
    return _evaluation_page(
        request, run, "backtest", run.replayed_year, run.backtest, partial(department_backtests, run)
    )


@for_office
def outcome(request: Request, run_id: int) -> HttpResponse:
    run = finished_run(request, run_id)
    evaluations = evaluate_against_outcomes(run)
    overall = {method: evaluation.university for method, evaluation in evaluations.items()}
    return _evaluation_page(request, run, "outcome", run.year, overall, lambda method: evaluations[method].departments)


def _evaluation_page(
    request: Request,
    run: Run,
    tab: str,
    year: int | None,
    overall: Mapping[str, UniversityMeasures],
    departments_under: Callable[[str], Mapping[int, DepartmentMeasures]],
) -> HttpResponse:
    """Every method's `overall` measures, and the departments' under the one method that is asked for."""
    by_method = {method: overall[method] for method in Method.values if method in overall}
    if not by_method:
        return run_page(request, "runs/backtest.html", run, tab)
    method = choice_param(request, "method", by_method, run.lead if run.lead in by_method else next(iter(by_method)))
    by_department = departments_under(method)
    names = Department.objects.filter(id__in=by_department).values_list("id", "name")
    departments = [
        DepartmentBacktest(department_id, name, by_department[department_id])
        for department_id, name in names.order_by("name")
    ]
    locations = by_method[method].locations
    return run_page(
        request,
        "runs/backtest.html",
        run,
        tab,
        year=year,
        method=method,
        methods=list(by_method),
        methods_table=UniversityMethodsTable([MethodMeasures(*each) for each in by_method.items()], lead=run.lead),
        departments_table=DepartmentBacktestsTable(departments, year=run.year, query=f"?run={run.id}&method={method}"),
        calibration_chart=charts.calibration(by_method),
        locations_chart=charts.by_location(locations) if locations else None,
    )


@for_everyone
def trust(request: Request, department_id: int, year: int) -> HttpResponse:
    scope = requested_scope(request, department_id, year)
    if not (scope.ranking and scope.run):
        return unranked_page(request, scope, "trust")
    rankings = [scope.rankings[method] for method in Method.values if method in scope.rankings]
    by_method = {ranking.method: ranking.summary.backtest for ranking in rankings if ranking.summary.backtest}
    record, shown = Trust.of(scope.ranking, scope.run), scope.ranking.summary.backtest
    return department_page(
        request,
        "department/trust.html",
        scope,
        "trust",
        trust=trust_sentences(record),
        methods_table=MethodsTable([MethodMeasures(*each) for each in by_method.items()]),
        calibration_chart=charts.calibration({scope.ranking.method: shown} if shown else by_method),
        levels_chart=charts.came_by_level(record) if record else None,
    )
