"""How often a suggested wait list fills the quota, and how many seats, on simulated seasons.

The last year is scored from its lists alone. Every committee's true order of merit is planned as the planner would,
and the simulation says who would really have come.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from msgspec.structs import astuple
from threadpoolctl import threadpool_limits

from modeling import synthetic
from modeling.results import Stage
from modeling.seats.forecast import forecast
from modeling.seats.order import chances_at_ranks
from tests.support.frames import known_market, market_of_frames
from tests.support.scoring import at_stage, replayed_swing, score

CERTAINTIES = (0.8, 0.95)
YEAR = 2026
YEARS_ON_RECORD = (3, 4, 5)


class Trial(NamedTuple):
    asked: float
    promised: float
    filled: bool
    seats_promised: float
    seats_filled: int


def trials(files: synthetic.Files, ours: str) -> list[Trial]:
    market = known_market(files, ours)
    truth_as_choices = files.truth.rename(columns={"standing": "position", "would": "enrolled"})
    truth = market_of_frames(truth_as_choices, files.programmes).choices.query("pool == 0").dropna(subset="position")
    quotas = market.quotas[market.quotas["year"] == YEAR].set_index("department")["quota"].astype(int)
    april = at_stage(market, YEAR, Stage.LISTS)
    with threadpool_limits(1):
        swing, departments = replayed_swing(april, YEAR, YEAR - 1), score("choice", april, YEAR, explain=True)

    found = []
    for scores in departments:
        rows = scores.rows.assign(curve=[astuple(explanation.curve) for explanation in scores.explanations or ()])
        order = rows.merge(truth[truth["department"] == scores.department]).sort_values("position")
        curves, quota = np.array(order["curve"].tolist()).reshape(-1, 3), quotas[scores.department]
        result = forecast(chances_at_ranks(curves, order["position"].to_numpy(), len(rows)), quota, swing)
        for asked in CERTAINTIES:
            if (offers := result.fewest_offers(asked)) is not None:
                came = order["enrolled"][:offers].sum()
                found.append(
                    Trial(asked, result.chance_full[offers], came >= quota, result.filled[offers], min(came, quota))
                )
    return found


def in_synthetic_market(seed: int) -> list[Trial]:
    size = synthetic.Size(departments=20, applications=3500, years=YEARS_ON_RECORD[seed % len(YEARS_ON_RECORD)])
    return trials(synthetic.simulate(size, YEAR, seed), synthetic.OURS)


def all_trials(of_season: Callable[[Any], list[Trial]], seasons: Iterable[Any]) -> pd.DataFrame:
    with ProcessPoolExecutor() as pool:
        return pd.DataFrame(trial for found in pool.map(of_season, seasons) for trial in found)


def promises_kept(found: pd.DataFrame) -> pd.DataFrame:
    """By the certainty asked, the means of the trials, with the number of `lists`."""
    return found.groupby("asked").mean().assign(lists=found.groupby("asked").size())
