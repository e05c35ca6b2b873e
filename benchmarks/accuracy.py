"""Every figure of accuracy, for any folders in the plain layouts: python -m benchmarks.accuracy FOLDER... [--back N]

Each folder's last year (or the one N before it, for tuning) is scored from the years before, with its outcomes hidden.
The seat forecast knows our decisions but not the rivals', and takes its swing from a replay of the year before.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.common import header, installation, market_of, row
from modeling import backtest
from modeling.market import REGULAR_POOL, Market, on_list
from modeling.paper.matching import trend_rates, trends
from modeling.ranker import DepartmentScores
from modeling.results import Stage, UniversityMeasures
from modeling.seats.forecast import USUAL_SWING, forecast
from modeling.seats.order import offer_order
from modeling.settings import PAPER_VARIANTS
from tests.support.scoring import all_rows, at_stage, evaluate, replayed_swing, score

DEPTHS = ["reached", "quota"]


class SeatMiss(NamedTuple):
    """One department at one of DEPTHS: how far the forecast and last year's yield x offers were from the fact."""

    depth: str
    covered: bool
    error: float
    baseline_error: float


class Variant(NamedTuple):
    measures: UniversityMeasures
    rates: tuple[float, float]


class University(NamedTuple):
    name: str
    choice: dict[Stage, UniversityMeasures]
    paper: dict[str, Variant]
    swing: float
    seats: pd.DataFrame  # of SeatMiss


def seat_misses(departments: list[DepartmentScores], market: Market, year: int, swing: float) -> Iterator[SeatMiss]:
    rows = all_rows(departments).merge(backtest.outcomes(market, year))
    rows = rows.merge(market.choices[["applicant", "department", "decision", "position", "pool"]])
    rows = rows[on_list(rows["decision"].to_numpy()) & (rows["pool"] == REGULAR_POOL)]
    quotas = market.quotas[market.quotas["year"] == year].set_index("department")["quota"]
    for department, listed in rows.groupby("department"):
        keys = [listed[name].fillna(0).to_numpy() for name in ("decision", "position")]
        offers = listed.iloc[offer_order(keys, listed["probability"].to_numpy())]
        reached, quota = int((offers["offered"] == 1).sum()), int(quotas.get(department, 0))
        result = forecast(offers["probability"].to_numpy(), quota, swing)
        for name, depth in zip(DEPTHS, (reached, quota), strict=True):
            if 0 < depth <= reached:  # past the depth reached, nobody knows who would have come
                came = offers["enrolled"].iloc[:depth].sum()
                covered = result.low[depth] <= came <= result.high[depth]
                by_last_yield = offers["baseline"].iloc[0] * depth
                yield SeatMiss(name, covered, abs(result.expected[depth] - came), abs(by_last_yield - came))


def seats_error(departments: list[DepartmentScores], market: Market, year: int, depth: str = "reached") -> float:
    """At one of DEPTHS, over that of last year's yield."""
    misses = pd.DataFrame(seat_misses(departments, market, year, USUAL_SWING))
    misses = misses[misses["depth"] == depth]
    return float(misses["error"].mean() / misses["baseline_error"].mean())


def measure_variant(departments: list[DepartmentScores], market: Market, year: int) -> Variant:
    evaluation = evaluate(departments, market, year)
    judged = [scores for scores in departments if scores.department in evaluation.departments]
    criteria_trends = trends([scores.report.mp or 0 for scores in judged])
    scored_trends = trends([evaluation.departments[scores.department].mp for scores in judged])
    return Variant(evaluation.university, trend_rates(criteria_trends, scored_trends))


def measure(folder: str, back: int) -> University:
    with installation(folder) as seatwise:
        market = market_of(seatwise)
    years = market.complete_years()[: -back or None]
    year = years[-1]
    with threadpool_limits(1):
        choice = {stage: score("choice", at_stage(market, year, stage), year) for stage in Stage}
        swing = replayed_swing(at_stage(market, year, Stage.OURS), year, years[-2]) if len(years) > 2 else USUAL_SWING
        paper = score("paper", market, year, explain=True)
    by_variant = {variant: [scores for scores in paper if scores.method == variant] for variant in PAPER_VARIANTS}
    return University(
        name=f"{Path(folder).name} {year}",
        choice={stage: evaluate(departments, market, year).university for stage, departments in choice.items()},
        paper={variant: measure_variant(ranked, market, year) for variant, ranked in by_variant.items() if ranked},
        swing=swing,
        seats=pd.DataFrame(seat_misses(choice[Stage.OURS], market, year, swing)),
    )


def report_ranking(universities: list[University]) -> None:
    def cell(measures: UniversityMeasures) -> str:
        return f"{measures.auc:.3f} ({measures.calibration_error:.3f})"

    header("AUC (calibration error)", "paper", "choice: lists only", "our decisions", "everybody's")
    for university in universities:
        paper = cell(university.paper["paper"].measures) if "paper" in university.paper else "-"
        row(university.name, paper, *map(cell, university.choice.values()))


def report_table_13(universities: list[University]) -> None:
    header("Table 13: trending up / matching trend", "departments ranked", "median MP", "full model", "AIC", "BIC")
    for university in universities:
        if full := university.paper.get("paper"):
            ranked = f"{full.measures.departments} of {university.choice[Stage.LISTS].departments}"
            rates = (" / ".join(f"{rate:.1%}" for rate in variant.rates) for variant in university.paper.values())
            row(university.name, ranked, f"{full.measures.mp:.2f}", *rates)


def report_seats(universities: list[University]) -> None:
    def cells(covered: pd.Series, error_ratio: pd.Series, decimals: int) -> list[str]:
        return [cell for depth in DEPTHS for cell in (f"{covered[depth]:.{decimals}%}", f"{error_ratio[depth]:.2f}")]

    at_depth_reached = "depth reached: covered", "error against last year's yield"
    header("seat forecast", "swing", *at_depth_reached, "depth = quota: covered", "error")
    error_ratios = []
    for university in universities:
        means = university.seats.groupby("depth").mean().reindex(DEPTHS)
        error_ratios.append(means["error"] / means["baseline_error"])
        row(university.name, f"{university.swing:.2f}", *cells(means["covered"], error_ratios[-1], 0))
    all_covered = pd.concat(university.seats for university in universities).groupby("depth")["covered"].mean()
    row("all", "", *cells(all_covered, pd.DataFrame(error_ratios).mean(), 1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--back", type=int, default=0)
    options = parser.parse_args()
    with ProcessPoolExecutor(2) as pool:
        measured = list(pool.map(partial(measure, back=options.back), options.folders))
    for report in (report_ranking, report_table_13, report_seats):
        report(measured)
