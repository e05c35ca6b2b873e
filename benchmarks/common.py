"""What the benchmarks share."""

import compileall
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from modeling import synthetic
from modeling.market import Market
from tests.support.stack import ROOT, Seatwise


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the largest process


# A process starts with its parent's peak memory on record, so a small one stands in between.
METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def measure(seatwise: Seatwise, *arguments: object, **environment: str) -> Cost:
    command = [sys.executable, "-c", METER, *seatwise.program, *map(str, arguments)]
    done = subprocess.run(command, env=seatwise.environment | environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(*map(float, done.stdout.split()))


@contextmanager
def installation(source: str | None = None, **environment: str) -> Iterator[Seatwise]:
    """A fresh installation with a folder loaded, or `demo`, or `demo:A:D` at A times the applicants and D the departments.

    After a folder of the public files, a colon and a name say which school is ours.
    """
    with tempfile.TemporaryDirectory() as folder:
        seatwise = Seatwise(Path(folder) / "home", **environment)
        seatwise.run("migrate", "--skip-checks")
        if source and source.split(":")[0] == "demo":
            size = synthetic.Size().scaled(*map(float, source.split(":")[1:]))
            synthetic.simulate(size).undecided().write(Path(folder) / "files")
            seatwise.run("load", Path(folder) / "files")
        elif source:
            files, _, school = source.partition(":")
            seatwise.run("load", Path(files).resolve(), *(["--institution", school] if school else []))
        yield seatwise


@contextmanager
def checked_out(commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        # Or one version may be timed with its bytecode, and the other without.
        for source in (Path(folder), ROOT):
            for package in ("admissions", "modeling"):
                compileall.compile_dir(source / package, quiet=1)
        yield Path(folder)


def installed(source: Path, home: Path) -> Seatwise:
    seatwise = Seatwise(home)
    seatwise.program = [sys.executable, str(source / "manage.py")]
    return seatwise


def market_of(seatwise: Seatwise) -> Market:
    """The market exactly as a run would read it."""
    path = seatwise.home / "market"
    seatwise.evaluate(
        f"import pandas; from admissions.runs.market import *; pandas.to_pickle(with_grades(load_market(9999), 9999), {str(path)!r})"
    )
    market: Market = pickle.loads(path.read_bytes())
    return market


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
