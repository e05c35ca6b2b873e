"""The last year with less to go on: python -m benchmarks.first_year FOLDER...

Once from that year's own lists alone, by the market model. Once with the whole past, but no choice of any rival.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.accuracy import seats_error
from benchmarks.common import header, installation, market_of, row
from modeling.results import Stage
from tests.support.scoring import at_stage, evaluate, score


def measure(folder: str) -> list[str]:
    with installation(folder) as seatwise:
        market = market_of(seatwise)
    year = market.complete_years()[-1]
    without_rivals = replace(market, choices=market.own().reset_index(drop=True))
    with threadpool_limits(1):
        first = evaluate(
            score("market", at_stage(market.of_years([year]), year, Stage.LISTS), year), market, year
        ).university
        alone = score("choice", at_stage(without_rivals, year, Stage.OURS), year)
    too_many = first.expected / first.enrolled - 1
    return [
        f"{Path(folder).name} {year}",
        f"{first.auc:.3f}",
        f"{too_many:+.0%}",
        f"{seats_error(alone, market, year):.2f}",
    ]


if __name__ == "__main__":
    header("", "first year: AUC", "number expected, against the fact", "no rivals' choices: seats' error")
    with ProcessPoolExecutor(2) as pool:
        for cells in pool.map(measure, sys.argv[1:]):
            row(*cells)
