"""The paper's search against a plain scikit-learn loop: python -m benchmarks.search FOLDER_OR_demo... [--scaling]

The loop fits each sampled system in full, then eliminates for AIC and for BIC, refitting every candidate column with
scikit-learn's default tolerance; its time is scaled up to all systems. The same sample, solved to a tight tolerance,
checks our answers. `train` also replays the year before for its back-test, which the loop is not charged for.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
from modeling.method import Piece, Settings
from threadpoolctl import threadpool_limits

from benchmarks.common import Cost, header, installation, market_of, measure, row
from modeling.paper.candidates import Candidate, candidates, fit_variants
from modeling.paper.search import Paper, missing_history
from tests.support.plain_loop import plain_fit, plain_stepwise
from tests.support.stack import Seatwise

SETTINGS = Settings()
DEFAULT_TOLERANCE, TIGHT = 1e-4, 1e-11


def sampled(pieces: list[Piece], year: int, size: int) -> tuple[int, list[Candidate]]:
    def every() -> "filter[Candidate]":
        usable = (piece.arrays for piece in pieces if not missing_history(piece.arrays, year, SETTINGS))
        return filter(lambda c: c.fittable, (c for data in usable for c in candidates(data, year, SETTINGS)))

    total = sum(1 for _ in every())
    chosen = set(np.random.default_rng(0).choice(total, min(size, total), replace=False).tolist())
    return total, [candidate for i, candidate in enumerate(every()) if i in chosen]


def plainly(candidate: Candidate, tolerance: float) -> list[tuple[list[int], np.ndarray]]:
    """The kept columns and fitted probabilities of the full model, AIC and BIC."""
    x, y = candidate.x, candidate.y
    kept = [list(range(x.shape[1])), *(plain_stepwise(x, y, cost, tolerance) for cost in (2, np.log(len(y))))]
    return [(columns, plain_fit(x[:, columns], y, tolerance)[0]) for columns in kept]


def agreement(sample: list[Candidate]) -> tuple[float, float]:
    """The share of systems that keep the same columns under both criteria, and the worst gap in a probability."""
    same, gap = 0, 0.0
    for candidate in sample:
        pairs = list(zip(fit_variants(candidate, SETTINGS.variants).values(), plainly(candidate, TIGHT), strict=True))
        alike = [(fit, plain) for fit, (columns, plain) in pairs if np.flatnonzero(fit.kept).tolist() == columns]
        same += len(alike) == len(pairs)
        gap = max([gap, *(np.abs(fit.predict(candidate.x) - plain).max() for fit, plain in alike)])
    return same / len(sample), gap


def train(seatwise: Seatwise, year: int, workers: int) -> Cost:
    seatwise.evaluate("Run.objects.all().delete()")  # so that no replay is reused
    return measure(seatwise, "train", "--year", year, "--method", "paper", SEATWISE_WORKERS=str(workers))


THROUGH_CELERY = """
import time
from admissions.runs import control
for _ in range(2):  # the first warms the workers up
    Run.objects.all().delete()
    run = control.start({year}, "paper", "")
    while run.state == "running":
        time.sleep(0.2)
        run.refresh_from_db()
print((run.finished_at - run.created_at).total_seconds())
"""


def through_celery(seatwise: Seatwise, year: int, workers: int) -> float:
    seatwise.environment["SEATWISE_WORKERS"] = str(workers)
    with seatwise.started("worker"):
        return float(seatwise.evaluate(THROUGH_CELERY.format(year=year)))


def compare(source: str, size: int) -> None:
    with installation(source) as seatwise:
        market = market_of(seatwise)
        year = int(market.choices["year"].max())
        total, sample = sampled(list(Paper().split(market.before_outcomes(year), year, SETTINGS)), year, size)
        same, gap = agreement(sample)
        started = time.perf_counter()
        for candidate in sample:
            plainly(candidate, DEFAULT_TOLERANCE)
        loop = (time.perf_counter() - started) * total / len(sample)
        started = time.perf_counter()
        for piece in Paper().split(market.before_outcomes(year), year, SETTINGS):
            Paper().solve(piece, year, SETTINGS)
        ours = time.perf_counter() - started
        one, two = (train(seatwise, year, workers).seconds for workers in (1, 2))
        celery = through_celery(seatwise, year, 1) / through_celery(seatwise, year, 2)
    ratios = f"{loop / ours:.0f}x", f"{loop / two:.0f}x", f"{one / two:.2f}x", f"{celery:.2f}x"
    row(
        Path(source).name,
        total,
        f"{loop:.0f} s",
        f"{ours:.1f} s",
        ratios[0],
        f"{two:.1f} s",
        *ratios[1:],
        f"{same:.1%}",
        f"{gap:.0e}",
    )


def scaling() -> None:
    header("`train --method paper` on the demo", "time", "against the demo", "largest process")
    costs = []
    for label, source in (
        ("as it is", "demo"),
        ("ten times the applicants", "demo:10:1"),
        ("ten times the departments", "demo:1:10"),
    ):
        with installation(source) as seatwise:
            costs.append(train(seatwise, 2026, 2))
        row(
            label,
            f"{costs[-1].seconds:.1f} s",
            f"{costs[-1].seconds / costs[0].seconds:.1f}x",
            f"{costs[-1].megabytes:.0f} MB",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--scaling", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # scikit-learn's, about the conditioning of its own Hessians
    with threadpool_limits(1):
        if options.sources:
            header(
                "data",
                "systems",
                "plain loop",
                "ours, one core",
                "ratio",
                "`train`, two cores",
                "ratio",
                "two workers against one: `train`",
                "Celery",
                "same columns",
                "largest gap",
            )
        for name in options.sources:
            compare(name, options.sample)
        if options.scaling:
            scaling()
