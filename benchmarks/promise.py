"""Does the suggested wait list fill as it promises? python -m benchmarks.promise [FIRST_STAGE SCHOOL...]

In synthetic markets or, given the national lists, in seasons simulated over those.
"""

import sys
from itertools import product
from pathlib import Path

import pandas as pd

from benchmarks.common import header, row
from modeling import synthetic
from tests.support.national import seasons_over
from tests.support.promise import YEAR, YEARS_ON_RECORD, Trial, all_trials, in_synthetic_market, promises_kept, trials

MARKETS = 240
MARKETS_LIKE_THE_DEMO = 80
SEEDS_FOR_A_SCHOOL = 12


def over_real_lists(season: tuple[str, int]) -> list[Trial]:
    school, seed = season
    years = YEARS_ON_RECORD[seed % len(YEARS_ON_RECORD)]
    return trials(seasons_over(Path(sys.argv[1]), school, years, seed), school)


def in_market_like_the_demo(seed: int) -> list[Trial]:
    return trials(synthetic.simulate(synthetic.Size(), YEAR, seed), synthetic.OURS)


def report(seasons: str, found: pd.DataFrame) -> None:
    for kept in promises_kept(found).itertuples():
        error = kept.seats_promised / kept.seats_filled - 1
        row(seasons, f"{kept.Index:.0%}", kept.lists, f"{kept.promised:.1%}", f"{kept.filled:.1%}", f"{error:+.1%}")


if __name__ == "__main__":
    header("seasons", "certainty asked", "lists", "promised", "filled", "seats promised, against those filled")
    if sys.argv[1:]:
        report("over real lists", all_trials(over_real_lists, product(sys.argv[2:], range(SEEDS_FOR_A_SCHOOL))))
    else:
        report("synthetic", all_trials(in_synthetic_market, range(MARKETS)))
        report("like the demo", all_trials(in_market_like_the_demo, range(MARKETS_LIKE_THE_DEMO)))
