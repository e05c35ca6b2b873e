"""What the benchmarks share."""

import os
import pickle
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.stack import Seatwise
from modeling import synthetic
from modeling.market import Market


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the largest process


def measure(seatwise: Seatwise, *arguments: object, **environment: str) -> Cost:
    started = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        command = [*seatwise.program, *map(str, arguments)]
        process = subprocess.Popen(
            command, env=seatwise.environment | environment, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            raise RuntimeError(errors.read().decode())
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


@contextmanager
def installation(source: str | None = None, **environment: str) -> Iterator[Seatwise]:
    """A fresh installation with a folder loaded, or `demo`, or `demo:A:D` at A times the applicants and D the departments."""
    with tempfile.TemporaryDirectory() as folder:
        seatwise = Seatwise(Path(folder) / "home", **environment)
        seatwise.run("migrate", "--skip-checks")
        if source and source.split(":")[0] == "demo":
            size = synthetic.Size().scaled(*map(float, source.split(":")[1:]))
            synthetic.simulate(size).undecided().write(Path(folder) / "files")
            seatwise.run("load", Path(folder) / "files")
        elif source:
            seatwise.run("load", Path(source).resolve())
        yield seatwise


def market_of(seatwise: Seatwise) -> Market:
    """The market exactly as a run would read it."""
    path = seatwise.home / "market"
    seatwise.evaluate(
        f"import pandas; from admissions.runs.frames import load_market; pandas.to_pickle(load_market(9999), {str(path)!r})"
    )
    market: Market = pickle.loads(path.read_bytes())
    return market


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
