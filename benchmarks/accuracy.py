"""Every figure of accuracy, for any folders in the plain layouts: python -m benchmarks.accuracy FOLDER... [--back N]

Each folder's last year (or the one N before it, for tuning) is scored from the years before, with its outcomes hidden.
The seat forecast knows our decisions but not the rivals', and takes its swing from a replay of the year before.
"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from modeling.method import Ranking, Settings
from modeling.methods import solver
from threadpoolctl import threadpool_limits

from benchmarks.common import header, installation, market_of, row
from modeling import backtest
from modeling.market import Market, Stage, on_list
from modeling.paper.matching import trend_rates, trends
from modeling.seats.forecast import USUAL_SWING, forecast, list_order


def solved(name: str, market: Market, year: int) -> list[Ranking]:
    pieces = solver(name).split(market, year, Settings())
    return [
        r for piece in pieces for r in solver(name).solve(replace(piece, replay=True), year, Settings()) if len(r.rows)
    ]


def joined(rankings: list[Ranking], market: Market, year: int) -> pd.DataFrame:
    return pd.concat(r.rows.assign(department=r.department) for r in rankings).merge(backtest.truth(market, year))


def at_stage(market: Market, year: int, stage: Stage) -> Market:
    known = market.before_outcomes(year)
    visible = known.trait("ours") if stage == Stage.OURS else np.full(len(known.choices), stage == Stage.EVERYBODY)
    return backtest.hide_decisions(known, (known.choices["year"] == year).to_numpy() & ~visible)


def seats(rows: pd.DataFrame, market: Market, year: int, swing: float) -> pd.DataFrame:
    """For each department, at the depth reached and at its quota: the forecast, last year's yield x offers, and the fact."""
    rows = rows.merge(market.choices[["applicant", "department", "decision", "position", "pool"]])
    quotas, found = market.quotas[market.quotas["year"] == year].set_index("department")["quota"], []
    for department, listed in rows[on_list(rows["decision"].to_numpy()) & (rows["pool"] == 0)].groupby("department"):
        places = [listed[name].fillna(0).to_numpy() for name in ("decision", "position")]
        listed = listed.iloc[list_order(places, listed["probability"].to_numpy())]
        reached, quota = int((listed["offered"] == 1).sum()), int(quotas.get(department, 0))
        result = forecast(listed["probability"].to_numpy(), quota, swing)
        for depth, k in (("reached", reached), ("quota", quota)):
            if 0 < k <= reached:  # past the depth reached, nobody knows who would have come
                fact = listed["enrolled"].iloc[:k].sum()
                errors = {
                    "error": abs(result.expected[k] - fact),
                    "baseline": abs(listed["baseline"].iloc[0] * k - fact),
                }
                found.append({"depth": depth, "covered": result.low[k] <= fact <= result.high[k]} | errors)
    return pd.DataFrame(found)


def measure(folder: str, back: int) -> dict[str, Any]:
    with installation(folder) as seatwise, threadpool_limits(1):
        market = market_of(seatwise)
        years = market.complete_years()[: -back or None]
        year = years[-1]
        rows = {stage: joined(solved("choice", at_stage(market, year, stage), year), market, year) for stage in Stage}
        swing = USUAL_SWING
        if len(years) > 2:
            replay = solved("choice", backtest.replay(at_stage(market, year, Stage.OURS), years[-2], year), years[-2])
            swing = backtest.evaluate(joined(replay, market, years[-2]))[0]["swing"]
        variants = defaultdict(list)
        for ranking in solved("paper", market.before_outcomes(year), year):
            variants[ranking.method].append(ranking)
    paper = {}
    for method, rankings in variants.items():
        university, departments = backtest.evaluate(joined(rankings, market, year))
        pairs = np.array(
            [(r.report["mp"], departments[r.department]["mp"]) for r in rankings if r.department in departments]
        )
        paper[method] = university | {"rates": trend_rates(trends(pairs[:, 0]), trends(pairs[:, 1]))}
    choice = {stage: backtest.evaluate(found)[0] for stage, found in rows.items()}
    return {
        "name": f"{Path(folder).name} {year}",
        "choice": choice,
        "paper": paper,
        "swing": swing,
        "seats": seats(rows[Stage.OURS], market, year, swing),
    }


def report(results: list[dict[str, Any]]) -> None:
    header("AUC (calibration error)", "paper", "choice: lists only", "our decisions", "everybody's")
    for r in results:
        cells = (r["paper"].get("paper"), *r["choice"].values())
        row(r["name"], *(f"{c['auc']:.3f} ({c['calibration_error']:.3f})" if c else "-" for c in cells))
    header("Table 13: trending up / matching trend", "departments ranked", "median MP", "full model", "AIC", "BIC")
    for r in results:
        if full := r["paper"].get("paper"):
            rates = (" / ".join(f"{rate:.1%}" for rate in variant["rates"]) for variant in r["paper"].values())
            row(
                r["name"],
                f"{full['departments']} of {r['choice'][Stage.LISTS]['departments']}",
                f"{full['mp']:.2f}",
                *rates,
            )
    header(
        "seat forecast",
        "swing",
        "depth reached: covered",
        "error against last year's yield",
        "depth = quota: covered",
        "error",
    )
    shares = []
    for r in results:
        sums = r["seats"].groupby("depth").mean().reindex(["reached", "quota"])
        shares.append(sums["error"] / sums["baseline"])
        row(
            r["name"],
            f"{r['swing']:.2f}",
            *(cell for d in sums.index for cell in (f"{sums['covered'][d]:.0%}", f"{shares[-1][d]:.2f}")),
        )
    covered, mean = (
        pd.concat(r["seats"] for r in results).groupby("depth")["covered"].mean(),
        pd.DataFrame(shares).mean(),
    )
    row("all", "", *(cell for d in mean.index for cell in (f"{covered[d]:.1%}", f"{mean[d]:.2f}")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--back", type=int, default=0)
    options = parser.parse_args()
    with ProcessPoolExecutor(2) as pool:
        report(list(pool.map(partial(measure, back=options.back), options.folders)))
