"""The last year with exam grades and without: python -m benchmarks.grades DATA GRADES [--back N]

GRADES has a folder for each university that DATA has under the same name. For tuning, `--back` scores an earlier year.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.accuracy import seats_error
from benchmarks.common import header, installation, market_of, row
from modeling.results import Stage
from tests.support.scoring import at_stage, evaluate, score


def measure(grades: Path, data: Path, back: int) -> dict[tuple[str, bool], float]:
    with installation(str(data / grades.name)) as seatwise:
        seatwise.run("load", grades.resolve())
        graded = market_of(seatwise)
    year, found = graded.complete_years()[-1 - back], {}
    with threadpool_limits(1):
        for has_grades, market in [(False, replace(graded, grades=pd.DataFrame())), (True, graded)]:
            april, may = (score("choice", at_stage(market, year, stage), year) for stage in (Stage.LISTS, Stage.OURS))
            found["April's AUC", has_grades] = evaluate(april, market, year).university.auc or 0
            found["seats' error in April", has_grades] = seats_error(april, market, year)
            found["the same at depth = quota", has_grades] = seats_error(april, market, year, "quota")
            found["seats' error with our decisions", has_grades] = seats_error(may, market, year)
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("grades", type=Path)
    parser.add_argument("--back", type=int, default=0)
    options = parser.parse_args()
    folders = sorted(filter(Path.is_dir, options.grades.iterdir()))
    with ProcessPoolExecutor(2) as pool:
        measured = pool.map(partial(measure, data=options.data, back=options.back), folders)
        table = pd.DataFrame(measured, [folder.name for folder in folders])
    table.loc["mean"] = table.mean()
    measures = [name for name, has_grades in table.columns if has_grades]
    header("without grades; with them", *measures)
    for university, found in table.iterrows():
        row(university, *(f"{found[name, False]:.3f}; {found[name, True]:.3f}" for name in measures))
