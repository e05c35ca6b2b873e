"""The published method's workings, for one department and for the university."""

from typing import Any

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from admissions.accounts.audit import Action
from admissions.reports import paper
from admissions.runs.outcomes import fared
from admissions.web.base import Request, department_page, for_everyone, for_office, scope_of, unranked
from admissions.web.charts import paper as charts
from admissions.web.runs import finished, run_page
from modeling.paper.metrics import MATRICES, MEASURES

METRICS = [f"{matrix}-{measure}" for matrix in MATRICES for measure in MEASURES]


def _asked(request: Request, name: str, options: dict[str, Any], default: str) -> str:
    return value if (value := request.GET.get(name, "")) in options else default


@for_everyone
def department(request: Request, department_id: int, year: int) -> HttpResponse:
    scope = scope_of(request, department_id, year)
    variants = {
        name: scope.rankings[name]
        for name in (scope.run.settings["variants"] if scope.run else ())
        if name in scope.rankings
    }
    if not (variants and scope.run):
        return unranked(request, scope, "trust")
    ranking = variants.get(scope.method) or next(iter(variants.values()))
    report = ranking.report
    systems = [
        system | {"values": [system["metrics"].get(metric) for metric in METRICS]}
        for system in report.get("systems", [])
    ]
    context = {"ranking": ranking, "variants": variants, "report": report, "systems": systems, "metrics": METRICS}
    if not ranking.gap:
        name = _asked(request, "combination", report["combinations"], report["combination"])
        winners = report["combinations"][name]["winners"]
        by_metric = {winner["metric"]: winner for winner in winners}
        winner = by_metric[_asked(request, "winner", by_metric, winners[0]["metric"])]
        enrolled = {report["criteria_year"]: report["combinations"][name]["by_level"]}
        later = fared(scope.run).get(ranking.method, {}).get("departments", {}).get(str(department_id))
        if later and name == report["combination"]:
            enrolled[year] = later["by_level"]
        context |= {
            "combination": name,
            "winners": winners,
            "winner": winner,
            "matrices": [(w["metric"].split("-")[0], w["matrix"]) for w in winners[::2]],
            "later": later,
            "levels_chart": charts.by_level(
                {_("Enrolled in %(year)s") % {"year": y}: counts for y, counts in enrolled.items()}
            ),
            "roc_chart": charts.roc(winners),
            "weights_chart": charts.weights(winners),
            "coefficients_chart": charts.coefficients(winner),
        }
    scope.record(Action.VIEWED, "workings")
    return department_page(request, "department/workings.html", scope, tab="trust", **context)


@for_office
def university(request: Request, run_id: int) -> HttpResponse:
    run = finished(request, run_id)
    if not (variants := {variant["method"]: variant for variant in paper.comparison(run)}):
        raise Http404
    shown = variants[_asked(request, "method", variants, next(iter(variants)))]
    return run_page(
        request,
        "runs/paper.html",
        run,
        tab="paper",
        variants=variants.values(),
        shown=shown,
        boxes=charts.performances(list(variants.values()), run.year),
        trends=charts.trends(shown, run.year),
    )
