"""A year's public files through the commands, set against the depths that were then published."""

import io
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tests.support.stack import Seatwise

FEWEST_SEATS = 10


class Measures(NamedTuple):
    """Mean absolute errors in positions: ours, and that of going by last year's depth."""

    error: float
    last_years: float
    ratio: float
    covered: float


def judged_depths(folder: Path, school: str, home: Path) -> pd.DataFrame:
    """`export waitlists --all` with each department's `truth`, where it has ten seats and a depth in both years."""
    seatwise = Seatwise(home)
    seatwise.run("load", folder.resolve() / "files", "--institution", school)
    year = seatwise.evaluate("print(Year.objects.latest('year').year)")
    seatwise.run("train", "--year", year)
    forecast = pd.read_csv(io.StringIO(seatwise.run("export", "waitlists", "--year", year, "--all").stdout))
    answers = pd.concat(map(pd.read_csv, (folder / "answers").glob("*.csv"))).query("名額類別 == '招生'")
    answers = answers.assign(truth=answers["分發最低標準"].str.extract(r"備(\d+)")[0].astype(float).fillna(0))
    judged = forecast.merge(answers, left_on=["institution", "department"], right_on=["學校名稱", "校系名稱"])
    return judged[(judged["quota"] >= FEWEST_SEATS) & judged["last_year"].notna()]


def measures(judged: pd.DataFrame) -> Measures:
    error, last_years = ((judged[name] - judged["truth"]).abs().mean() for name in ("reached", "last_year"))
    return Measures(
        error, last_years, error / last_years, judged["truth"].between(judged["low"], judged["high"]).mean()
    )
