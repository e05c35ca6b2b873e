"""`load` against an earlier commit, in one run: python -m benchmarks.loads COMMIT REFERENCE_FOLDER [NAME...]

Both versions load the real samples, and each university at once and year by year, in turns. The best of a few rounds
counts. A question would end a load, and with it this command. With NAMEs, only the cases that hold one of them are run.
"""

import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import checked_out, header, installed, measure, row
from tests.support.stack import ROOT

ROUNDS = 3
TABLES = ("applicant", "choice", "department", "quota")

Loads = list[list[object]]  # the arguments of one `load` after another


class Outcome(NamedTuple):
    seconds: float
    counts: tuple[int, ...]


def cases(reference: Path) -> dict[str, Loads]:
    samples = reference / "samples"
    ministry = samples / "ministry_departments_112.csv"
    cross_check = [*sorted(samples.glob("crosscheck_*")), "--institution", "國立清華大學", "--skip-conflicts"]
    found: dict[str, Loads] = {
        "the Ministry's departments": [[ministry]],
        "the Ministry's students": [[samples / "ministry_students_108.csv"]],
        "the national list": [[ministry, samples / "first_stage_112.csv.gz", "--institution", "淡江大學"]],
        "the cross-check workbooks": [cross_check],
    }
    for folder in sorted(path.parent for path in reference.glob("data/*/quotas.csv")):
        first, *later = sorted(folder.glob("choices_*"))
        found[f"{folder.name}, at once"] = [[folder]]
        to_start: list[object] = [folder / "programmes.csv", folder / "quotas.csv", first]
        found[f"{folder.name}, year by year"] = [to_start] + [[year] for year in later]
    return found


def load_afresh(source: Path, loads: Loads) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        seatwise = installed(source, Path(folder) / "home")
        seatwise.run("migrate", "--skip-checks")
        seconds = sum(measure(seatwise, "load", *arguments).seconds for arguments in loads)
        with closing(sqlite3.connect(seatwise.home / "seatwise.sqlite3")) as database:
            counts = [database.execute(f"SELECT count(*) FROM admissions_{table}").fetchone()[0] for table in TABLES]
    return Outcome(seconds, tuple(counts))


if __name__ == "__main__":
    commit, reference_folder, *names = sys.argv[1:]
    header("load", commit, "now", "ratio", ", ".join(TABLES))
    with checked_out(commit) as earlier_source:
        for name, case in cases(Path(reference_folder).resolve()).items():
            if names and not any(each in name for each in names):
                continue
            rounds = [(load_afresh(earlier_source, case), load_afresh(ROOT, case)) for _ in range(ROUNDS)]
            before, after = (min(outcomes) for outcomes in zip(*rounds, strict=True))
            counts = f"{after.counts}, " + ("the same" if before.counts == after.counts else f"were {before.counts}")
            row(
                name,
                f"{before.seconds:.1f} s",
                f"{after.seconds:.1f} s",
                f"{after.seconds / before.seconds:.2f}",
                counts,
            )
