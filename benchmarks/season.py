"""April's forecast and thin records, on seasons simulated over real lists: python -m benchmarks.season FIRST_STAGE SCHOOL...

Each school has one past year, with no `offered`, scores or wait-list lengths, and goes through the commands.
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.common import header, row
from tests.support.april import April, april_forecast, mean_probabilities
from tests.support.national import seasons_over

THIN_RECORDS = ["only our intake has outcomes", "no positions on wait lists", "no decisions of rivals"]


def measure(school: str, first_stage: Path, seeds: int) -> tuple[list[April], dict[str, float]]:
    seasons = [seasons_over(first_stage, school, seed=seed) for seed in range(1, seeds + 1)]
    with tempfile.TemporaryDirectory() as folder:
        aprils = [april_forecast(files, school, Path(folder) / str(index)) for index, files in enumerate(seasons)]
        return aprils, mean_probabilities(seasons[0], school, THIN_RECORDS, Path(folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_stage", type=Path)
    parser.add_argument("schools", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    with ProcessPoolExecutor(2) as pool:
        measured = list(
            pool.map(partial(measure, first_stage=options.first_stage, seeds=options.seeds), options.schools)
        )
    header("April", "seats filled", "error of the total", "departments in range")
    for school, (aprils, _means) in zip(options.schools, measured, strict=True):
        row(
            school,
            f"{pd.Series([each.placed / each.quota for each in aprils]).mean():.0%}",
            ", ".join(f"{each.expected / each.placed - 1:+.1%}" for each in aprils),
            ", ".join(f"{each.in_range:.0%}" for each in aprils),
        )
    header("mean probability", *measured[0][1])
    for school, (_aprils, means) in zip(options.schools, measured, strict=True):
        row(school, *(f"{mean:.3f}" for mean in means.values()))
