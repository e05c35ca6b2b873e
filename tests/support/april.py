"""A simulated season's April through the commands, set against what the simulation then did."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from modeling.synthetic import Files
from tests.support.stack import Seatwise
from tests.support.thinning import thinned

YEAR = 2026
INTAKE = "only our intake has outcomes"


class April(NamedTuple):
    quota: int
    placed: int
    expected: float
    in_range: float  # the share of the departments


def _exported(files: Files, what: str, home: Path, *more_files: Path) -> pd.DataFrame:
    seatwise = Seatwise(home)
    files.undecided().write(home / "files")
    seatwise.run("load", home / "files", *more_files)
    seatwise.run("train", "--year", YEAR, "--method", "choice")
    (home / "export.csv").write_text(seatwise.run("export", what, "--year", YEAR).stdout)
    return pd.read_csv(home / "export.csv")


def april_forecast(files: Files, ours: str, home: Path) -> April:
    seats = _exported(thinned(files, ours, YEAR - 1, "as it is"), "seats", home).set_index("department")
    regular = files.choices[
        (files.choices["year"] == YEAR) & (files.choices["institution"] == ours) & (files.choices["pool"] == "")
    ]
    placed = regular.groupby("department")["enrolled"].sum().reindex(seats.index).fillna(0)
    in_range = placed.between(seats["low"], seats["high"]).mean()
    return April(seats["quota"].sum(), placed.sum(), seats["expected"].sum(), in_range)


def mean_probabilities(files: Files, ours: str, ways: list[str], folder: Path) -> dict[str, float]:
    """With the past year complete, and thinned in each way. Our intake comes as a placements file."""
    means = {"complete": _exported(files, "rankings", folder / "complete")["probability"].mean()}
    for way in ways:
        thin, more_files = thinned(files, ours, YEAR - 1, way), []
        if way == INTAKE:
            placed = thin.choices[(thin.choices["year"] < YEAR) & (thin.choices["enrolled"] == 1)]
            more_files = [folder / "intake.csv"]
            placed[["year", "applicant"]].assign(placement=placed["department"]).to_csv(more_files[0], index=False)
            thin = replace(thin, choices=thin.choices.assign(enrolled=None))
        means[way] = _exported(thin, "rankings", folder / way, *more_files)["probability"].mean()
    return means
