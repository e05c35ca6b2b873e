"""The paper's search against a plain scikit-learn loop: python -m benchmarks.search FOLDER_OR_demo... [--scaling]

The loop fits each sampled system in full, then eliminates for AIC and for BIC, refitting every candidate column with
scikit-learn's default tolerance; its time is scaled up to all systems. The same sample, solved to a tight tolerance,
checks our answers. `train` also replays the year before for its back-test, which the loop is not charged for.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import Cost, header, installation, market_of, measure, row
from modeling.market import Market
from modeling.paper.candidates import Candidate, candidates
from modeling.paper.history import department_histories
from modeling.paper.search import missing_history
from modeling.paper.systems import AIC_COST, fit_variants
from modeling.rankers import scoring_task
from modeling.settings import Settings
from tests.support.plain_loop import plain_fit, plain_stepwise
from tests.support.scoring import score
from tests.support.stack import Seatwise

SETTINGS = Settings()
DEFAULT_TOLERANCE, TIGHT = 1e-4, 1e-11
COLUMNS = (
    *("data", "systems", "plain loop", "ours, one core", "ratio", "`train`, two cores", "ratio"),
    *("two workers against one: `train`", "Celery", "same columns", "largest gap"),
)


def fittable_candidates(market: Market, year: int) -> Iterator[Candidate]:
    for _department, history in department_histories(scoring_task(market, year, SETTINGS)):
        if not missing_history(history, year, SETTINGS):
            yield from (candidate for candidate in candidates(history, year, SETTINGS) if candidate.is_fittable)


def sampled(market: Market, year: int, size: int) -> tuple[int, list[Candidate]]:
    """How many candidates there are, and a sample of them."""
    total = sum(1 for _ in fittable_candidates(market, year))
    chosen = set(np.random.default_rng(0).choice(total, min(size, total), replace=False).tolist())
    return total, [candidate for index, candidate in enumerate(fittable_candidates(market, year)) if index in chosen]


def plainly(candidate: Candidate, tolerance: float) -> list[tuple[list[int], np.ndarray]]:
    """The kept columns and fitted probabilities of the full model, AIC and BIC."""
    x, y = candidate.x, candidate.y
    kept = [list(range(x.shape[1])), *(plain_stepwise(x, y, cost, tolerance) for cost in (AIC_COST, np.log(len(y))))]
    return [(columns, plain_fit(x[:, columns], y, tolerance)[0]) for columns in kept]


def agreement(sample: list[Candidate]) -> tuple[float, float]:
    """The share of systems that keep the same columns under both criteria, and the worst gap in a probability."""
    same, gap = 0, 0.0
    for candidate in sample:
        pairs = list(zip(fit_variants(candidate, SETTINGS.variants).values(), plainly(candidate, TIGHT), strict=True))
        alike = [
            (fit, plain) for fit, (columns, plain) in pairs if fit and np.flatnonzero(fit.kept).tolist() == columns
        ]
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


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(source: str, size: int) -> None:
    with installation(source) as seatwise:
        market = market_of(seatwise)
        year = int(market.choices["year"].max())
        total, sample = sampled(market, year, size)
        same_columns, gap = agreement(sample)
        loop = (
            seconds_for(lambda: [plainly(candidate, DEFAULT_TOLERANCE) for candidate in sample]) * total / len(sample)
        )
        ours = seconds_for(lambda: score("paper", market, year, explain=True))
        one_worker, two_workers = (train(seatwise, year, workers).seconds for workers in (1, 2))
        celery_gain = through_celery(seatwise, year, 1) / through_celery(seatwise, year, 2)
    row(
        *(Path(source).name, total, f"{loop:.0f} s"),
        *(f"{ours:.1f} s", f"{loop / ours:.0f}x"),
        *(f"{two_workers:.1f} s", f"{loop / two_workers:.0f}x"),
        *(f"{one_worker / two_workers:.2f}x", f"{celery_gain:.2f}x"),
        *(f"{same_columns:.1%}", f"{gap:.0e}"),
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
            header(*COLUMNS)
        for name in options.sources:
            compare(name, options.sample)
        if options.scaling:
            scaling()
