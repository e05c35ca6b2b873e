"""Does the recommended wait list fill the quota as often as it promises? python -m benchmarks.promise [MARKETS]

Each synthetic market's last year is scored from its lists alone. Every committee's true order of merit is planned as
the planner would, and the simulation says who would really have come.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from modeling.method import Settings

from benchmarks.accuracy import at_stage, joined, solved
from benchmarks.common import header, row
from modeling import backtest, synthetic
from modeling.choice.model import Choice
from modeling.market import Stage, with_implied_outcomes
from modeling.seats.forecast import chances_in_order, forecast
from tests.support.frames import market_of_frames

CERTAINTIES = (0.5, 0.8, 0.95)
YEAR = 2026


def trials(size: synthetic.Size, seed: int) -> Iterator[dict[str, float]]:
    files = synthetic.simulate(size, YEAR, seed)
    market = with_implied_outcomes(market_of_frames(files.choices, files.programmes, files.quotas, synthetic.OURS))
    truth = market_of_frames(
        files.truth.rename(columns={"standing": "position", "would": "enrolled"}), files.programmes
    ).choices
    april = at_stage(market, YEAR, Stage.LISTS)
    replay = solved("choice", backtest.replay(april, YEAR - 1, YEAR), YEAR - 1)
    swing = backtest.evaluate(joined(replay, market, YEAR - 1))[0]["swing"]
    quotas = market.quotas[market.quotas["year"] == YEAR].set_index("department")["quota"].astype(int)
    [piece] = Choice().split(april, YEAR, Settings())
    for ranking in Choice().solve(piece, YEAR, Settings()):
        order = ranking.rows.merge(truth[truth["department"] == ranking.department]).sort_values("position")
        chances = chances_in_order(np.array([detail["curve"] for detail in order["detail"]]), len(order))
        result = forecast(chances, quota := quotas[ranking.department], swing)
        for certainty in CERTAINTIES:
            if (offers := result.shortest(certainty)) is not None:
                yield {
                    "asked": certainty,
                    "promised": result.chance_full[offers],
                    "filled": order["enrolled"][:offers].sum() >= quota,
                }


def kept(size: synthetic.Size, markets: int) -> pd.DataFrame:
    groups = pd.DataFrame(trial for seed in range(1, markets + 1) for trial in trials(size, seed)).groupby("asked")
    return groups.mean().assign(lists=groups.size())


if __name__ == "__main__":
    header("certainty asked", "lists", "promised", "filled")
    for found in kept(synthetic.Size(), int(sys.argv[1]) if sys.argv[1:] else 10).itertuples():
        row(f"{found.Index:.0%}", found.lists, f"{found.promised:.1%}", f"{found.filled:.1%}")
