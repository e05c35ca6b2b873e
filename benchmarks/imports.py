"""Time `load` on SQLite and PostgreSQL: python -m benchmarks.imports REFERENCE_FOLDER"""

import sys
import tempfile
from pathlib import Path

from benchmarks.common import header, installation, measure, row
from modeling.synthetic import Size, simulate
from tests.support.stack import Services


def main(reference: Path, scratch: Path, services: Services) -> None:
    for scale in (1, 10):
        simulate(Size().scaled(applicants=scale)).write(scratch / str(scale))
    national = [reference / "samples/first_stage_112.csv.gz", "--institution", "淡江大學"]
    cases: dict[str, list[list[object]]] = {  # the last load of each case is the one timed
        "the Ministry's table": [[reference / "samples/ministry_departments_112.csv"]],
        "the national list, 173,070 rows": [[reference / "samples/ministry_departments_112.csv"], [*national]],
        "chile-andres-bello, 930,000 rows": [[reference / "data/chile-andres-bello"]],
        "the same again": [[reference / "data/chile-andres-bello"]] * 2,
        "demo, 160,000 rows": [[scratch / "1"]],
        "demo, ten times the rows": [[scratch / "10"]],
    }
    header("load", "SQLite", "PostgreSQL")
    seconds = {}
    for name, loads in cases.items():
        costs = []
        for environment in ({}, services.environment()):
            with installation(None, **environment) as seatwise:
                costs.append([measure(seatwise, "load", *arguments) for arguments in loads][-1])
        seconds[name] = [cost.seconds for cost in costs]
        row(name, *(f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in costs))
    small, large = list(seconds.values())[-2:]
    row("ten times the rows costs", *(f"{b / a:.1f}x" for a, b in zip(small, large, strict=True)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Services() as running:
        main(Path(sys.argv[1]).resolve(), Path(folder), running)
