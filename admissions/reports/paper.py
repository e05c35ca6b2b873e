"""The paper's university-wide results for one run: Figures 3 and 5, and Table 13."""

from typing import NamedTuple

from msgspec import Struct, field

from admissions.models import Run
from admissions.models.run_results import RankingSummary
from admissions.runs.outcomes import evaluate_against_outcomes
from modeling.paper.matching import trend_rates, trends
from modeling.results import DepartmentMeasures

# The trending-up and matching-trend rates that the paper's Table 13 prints.
PUBLISHED_RATES = {"paper": (0.735, 0.794), "paper-aic": (0.676, 0.647), "paper-bic": (0.529, 0.500)}


class DepartmentTrend(Struct, frozen=True):
    """MP and its trend (U, I or D) in the criteria year and, once its outcomes are in, in the scored year."""

    department_id: int = field(name="department")
    name: str
    combination: str | None
    criteria_mp: float
    criteria_trend: str
    scored_mp: float | None
    scored_trend: str | None


class VariantComparison(Struct, frozen=True):
    """One variant's departments and its two rates, beside those that the paper published."""

    method: str
    criteria_year: int
    departments: tuple[DepartmentTrend, ...]
    trending_up: float | None
    matching_trend: float | None
    published_trending_up: float
    published_matching_trend: float


class PaperComparison(Struct, frozen=True):
    """Each of the paper's variants that the run trained."""

    variants: tuple[VariantComparison, ...]


class _Ranked(NamedTuple):
    department_id: int
    name: str
    summary: RankingSummary


def compare_with_paper(run: Run) -> PaperComparison:
    ranked = run.rankings.filter(gap="").order_by("department__name")
    rows = ranked.values_list("department", "department__name", "summary")
    evaluations, variants = evaluate_against_outcomes(run), []
    for method in run.settings.variants:
        outcomes = evaluations[method].departments if method in evaluations else {}
        rankings = [_Ranked(*row) for row in rows.filter(method=method)]
        variants.append(_compare_variant(run, method, rankings, outcomes))
    return PaperComparison(tuple(variants))


def _compare_variant(
    run: Run, method: str, rankings: list[_Ranked], outcomes: dict[int, DepartmentMeasures]
) -> VariantComparison:
    criteria_mps = {ranking.department_id: ranking.summary.mp or 0.0 for ranking in rankings}
    scored_mps = {each: outcomes[each].mp for each in criteria_mps if each in outcomes}
    criteria_trends, scored_trends = _trends_by_department(criteria_mps), _trends_by_department(scored_mps)

    departments = tuple(
        DepartmentTrend(
            department_id=ranking.department_id,
            name=ranking.name,
            combination=ranking.summary.combination,
            criteria_mp=criteria_mps[ranking.department_id],
            criteria_trend=criteria_trends[ranking.department_id],
            scored_mp=scored_mps.get(ranking.department_id),
            scored_trend=scored_trends.get(ranking.department_id),
        )
        for ranking in rankings
    )
    trending_up = matching_trend = None
    if scored_trends:
        before = [criteria_trends[department_id] for department_id in scored_trends]
        trending_up, matching_trend = trend_rates(before, list(scored_trends.values()))
    criteria_year = run.year - run.settings.criteria_lag
    return VariantComparison(method, criteria_year, departments, trending_up, matching_trend, *PUBLISHED_RATES[method])


def _trends_by_department(mps: dict[int, float]) -> dict[int, str]:
    return dict(zip(mps, trends(list(mps.values())), strict=True))
