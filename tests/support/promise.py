"""How often a recommended wait list fills the quota, on synthetic markets.

Each market's last year is scored from its lists alone. Every committee's true order of merit is planned as the
planner would, and the simulation says who would really have come.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from msgspec.structs import astuple

from modeling import synthetic
from modeling.results import Stage
from modeling.seats.forecast import forecast
from modeling.seats.order import chances_at_ranks
from tests.support.frames import known_market, market_of_frames
from tests.support.scoring import at_stage, replayed_swing, score

CERTAINTIES = (0.5, 0.8, 0.95)
YEAR = 2026


class Trial(NamedTuple):
    asked: float
    promised: float
    filled: bool


def trials(size: synthetic.Size, seed: int) -> Iterator[Trial]:
    files = synthetic.simulate(size, YEAR, seed)
    market = known_market(files)
    truth_as_choices = files.truth.rename(columns={"standing": "position", "would": "enrolled"})
    truth = market_of_frames(truth_as_choices, files.programmes).choices.query("pool == 0").dropna(subset="position")
    quotas = market.quotas[market.quotas["year"] == YEAR].set_index("department")["quota"].astype(int)
    april = at_stage(market, YEAR, Stage.LISTS)
    swing = replayed_swing(april, YEAR, YEAR - 1)

    for scores in score("choice", april, YEAR, explain=True):
        rows = scores.rows.assign(curve=[astuple(explanation.curve) for explanation in scores.explanations or ()])
        order = rows.merge(truth[truth["department"] == scores.department]).sort_values("position")
        quota = quotas[scores.department]
        result = forecast(
            chances_at_ranks(np.array(order["curve"].tolist()), np.arange(len(order)) + 1, len(rows)), quota, swing
        )
        for certainty in CERTAINTIES:
            if (offers := result.fewest_offers(certainty)) is not None:
                yield Trial(certainty, result.chance_full[offers], order["enrolled"][:offers].sum() >= quota)


def promises_kept(size: synthetic.Size, markets: int) -> pd.DataFrame:
    """By the certainty `asked`: the number of `lists`, the mean chance `promised`, and the share that `filled`."""
    by_certainty = pd.DataFrame(trial for seed in range(1, markets + 1) for trial in trials(size, seed)).groupby(
        "asked"
    )
    return by_certainty.mean().assign(lists=by_certainty.size())
