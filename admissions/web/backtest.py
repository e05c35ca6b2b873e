"""A run's back-test, and how the run itself fared."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from admissions.models import Method
from admissions.reports import explanations
from admissions.runs.outcomes import fared
from admissions.web.base import Request, department_page, for_everyone, for_office, scope_of, unranked
from admissions.web.charts import backtest as charts
from admissions.web.charts.paper import by_level
from admissions.web.runs import finished, run_page


@for_office
def backtest(request: Request, run_id: int, outcome: bool = False) -> HttpResponse:
    run = finished(request, run_id)
    rankings = list(run.rankings.defer("report").select_related("department").order_by("department__name"))
    if outcome:
        later = fared(run)
        results = {method: found["university"] for method, found in later.items()}
        each = [(r, later.get(r.method, {}).get("departments", {}).get(str(r.department_id))) for r in rankings]
    else:
        results, each = run.backtest, [(r, r.summary.get("backtest")) for r in rankings]
    results = {method: results[method] for method in Method.values if method in results}
    context = {
        "tab": "outcome" if outcome else "backtest",
        "results": results,
        "year": run.year if outcome else run.inputs["replayed"],
    }
    if results:
        method = next(name for name in (request.GET.get("method"), run.lead, *results) if name in results)
        context |= {
            "method": method,
            "departments": [(r.department, found) for r, found in each if found and r.method == method],
            "calibration": charts.calibration(results),
            "locations": results[method]["locations"] and charts.by_location(results[method]),
        }
    return run_page(request, "runs/backtest.html", run, **context)


@for_everyone
def trust(request: Request, department_id: int, year: int) -> HttpResponse:
    scope = scope_of(request, department_id, year)
    if not (scope.ranking and scope.run):
        return unranked(request, scope, "trust")
    replayed, own = scope.run.inputs["replayed"], scope.ranking.summary.get("backtest")
    results = {
        m: found for m in Method.values if m in scope.rankings and (found := scope.rankings[m].summary.get("backtest"))
    }
    return department_page(
        request,
        "department/trust.html",
        scope,
        tab="trust",
        trust=explanations.trust(scope.ranking, replayed),
        results=results,
        calibration=charts.calibration({scope.ranking.method: own} if own else results),
        levels=own and by_level({_("Enrolled in %(year)s") % {"year": replayed}: own["by_level"]}),
    )
