"""The paper's university-wide results for one run: Figures 3 and 5, and Table 13."""

from typing import Any

from admissions.models import Run
from admissions.runs.outcomes import fared
from modeling.paper.matching import trend_rates, trends

# The trending-up and matching-trend rates that the paper's Table 13 prints.
PUBLISHED = {"paper": (0.735, 0.794), "paper-aic": (0.676, 0.647), "paper-bic": (0.529, 0.500)}


def comparison(run: Run) -> list[dict[str, Any]]:
    """For each variant, its departments' MP and trend in the criteria and the scored year, and the two rates."""
    outcomes, variants = fared(run), []
    rankings = list(
        run.rankings.filter(gap="")
        .order_by("department__name")
        .values("method", "department", "department__name", "summary")
    )
    for method in run.settings["variants"]:
        later = outcomes.get(method, {}).get("departments", {})
        rows: list[dict[str, Any]] = [
            {"department": r["department"], "name": r["department__name"], "combination": r["summary"]["combination"]}
            | {
                "criteria_mp": r["summary"]["mp"],
                "scored_mp": later.get(str(r["department"]), {}).get("mp"),
                "scored_trend": None,
            }
            for r in rankings
            if r["method"] == method
        ]
        scored = [row for row in rows if row["scored_mp"] is not None]
        for year, known in (("criteria", rows), ("scored", scored)):
            for row, trend in zip(known, trends([row[f"{year}_mp"] for row in known]), strict=True):
                row[f"{year}_trend"] = trend
        rates = (
            trend_rates([r["criteria_trend"] for r in scored], [r["scored_trend"] for r in scored])
            if scored
            else (None, None)
        )
        variants.append(
            {"method": method, "criteria_year": run.year - run.settings["criteria_lag"], "departments": rows}
            | {"trending_up": rates[0], "matching_trend": rates[1]}
            | {"published_trending_up": PUBLISHED[method][0], "published_matching_trend": PUBLISHED[method][1]}
        )
    return variants
