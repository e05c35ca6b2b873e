"""Does the suggested wait list fill as it promises? python -m benchmarks.promise [FIRST_STAGE SCHOOL...]

In synthetic markets or, given the national lists, in seasons simulated over those.
"""

import sys
from itertools import product
from pathlib import Path

from benchmarks.common import header, row
from tests.support.national import seasons_over
from tests.support.promise import YEARS_ON_RECORD, Trial, all_trials, in_synthetic_market, promises_kept, trials

MARKETS = 240
SEEDS_FOR_A_SCHOOL = 12


def over_real_lists(season: tuple[str, int]) -> list[Trial]:
    school, seed = season
    years = YEARS_ON_RECORD[seed % len(YEARS_ON_RECORD)]
    return trials(seasons_over(Path(sys.argv[1]), school, years, seed), school)


if __name__ == "__main__":
    if sys.argv[1:]:
        found = all_trials(over_real_lists, product(sys.argv[2:], range(SEEDS_FOR_A_SCHOOL)))
    else:
        found = all_trials(in_synthetic_market, range(MARKETS))
    header("certainty asked; years on record", "lists", "promised", "filled", "seats promised, against those filled")
    for by in (["asked"], ["asked", "years"]):
        for kept in promises_kept(found, by).itertuples():
            error = kept.seats_promised / kept.seats_filled - 1
            row(kept.Index, kept.lists, f"{kept.promised:.1%}", f"{kept.filled:.1%}", f"{error:+.1%}")
