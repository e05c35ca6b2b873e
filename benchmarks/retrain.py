"""`train` against an earlier commit, in one run: python -m benchmarks.retrain COMMIT FOLDER...

The earlier code loads each folder. Both then train its last year from copies of that home, in turns, and the best of
a few rounds counts. Their rankings are compared too: the paper's by the largest gap, the choice model's by AUC.
"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.common import Cost, checked_out, header, installed, measure, row
from modeling.ranks import auc
from modeling.settings import PAPER_VARIANTS
from tests.support.stack import ROOT, Seatwise

ROUNDS = 3


def exported(seatwise: Seatwise, *arguments: object) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(seatwise.run("export", *arguments).stdout), dtype={"applicant": str})


def largest_gap(earlier: Seatwise, now: Seatwise, year: int) -> str:
    """In a score or a probability, over the three variants. The methods and levels must be the very same."""
    gaps = []
    for variant in PAPER_VARIANTS:
        old, new = (
            exported(each, "rankings", "--year", year, "--method", variant).set_index(["department", "applicant"])
            for each in (earlier, now)
        )
        new = new.reindex(old.index)
        assert old[["method", "matching_level"]].equals(new[["method", "matching_level"]])
        gaps.append((old[["score", "probability"]] - new[["score", "probability"]]).abs().max(axis=None))
    return f"within {max(gaps):.0e}"


def pooled_auc(seatwise: Seatwise, year: int) -> float:
    choices = exported(seatwise, "choices", "--year", year)
    ours = choices[choices["institution"] == seatwise.evaluate("print(Institution.objects.get(ours=True))")]
    rows = exported(seatwise, "rankings", "--year", year).merge(ours, on=["department", "applicant"])
    offers = [
        group for _, group in rows[rows["offered"] == 1].groupby("department") if group["enrolled"].nunique() == 2
    ]
    total = sum(len(group) * auc(group["score"].to_numpy(), group["enrolled"].to_numpy()) for group in offers)
    return total / sum(map(len, offers))


def compare(earlier_source: Path, folder: Path, scratch: Path) -> None:
    loaded = installed(earlier_source, scratch / "loaded")
    loaded.run("load", folder)
    year = int(loaded.evaluate("print(Year.objects.latest('year').year)"))
    earlier, now = installed(earlier_source, scratch / "earlier"), installed(ROOT, scratch / "now")

    def train_afresh(seatwise: Seatwise, method: str) -> Cost:
        shutil.rmtree(seatwise.home)
        shutil.copytree(loaded.home, seatwise.home)
        seatwise.run("migrate", "--skip-checks")
        return measure(seatwise, "train", "--year", year, "--method", method)

    for method in ("paper", "choice"):
        rounds = [(train_afresh(earlier, method), train_afresh(now, method)) for _ in range(ROUNDS)]
        before, after = (min(costs) for costs in zip(*rounds, strict=True))
        if method == "paper":
            agreement = largest_gap(earlier, now, year)
        else:
            agreement = f"AUC {pooled_auc(earlier, year):.4f}, now {pooled_auc(now, year):.4f}"
        costs = (f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in (before, after))
        row(folder.name, method, *costs, f"{after.seconds / before.seconds:.2f}", agreement)


if __name__ == "__main__":
    commit, *folders = sys.argv[1:]
    header("data", "method", commit, "now", "ratio", "rankings")
    with checked_out(commit) as source:
        for name in folders:
            with tempfile.TemporaryDirectory() as scratch_folder:
                compare(source, Path(name).resolve(), Path(scratch_folder))
