"""One logistic model for the whole university: the stand-in where the paper has no ranking and `choice` was not trained."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from modeling.logistic import fit
from modeling.market import Market
from modeling.method import Piece, Ranking, Settings
from modeling.paper.features import list_features
from modeling.paper.matching import levels

YEARS = 3
PENALTY = 10.0


class Pooled:
    def split(self, market: Market, year: int, settings: Settings) -> Iterator[Piece]:
        market = market.of_years([*market.complete_years()[-YEARS:], year])
        own = market.own()
        own = own[(own["year"] == year) | ((own["offered"] == 1) & own["enrolled"].notna())]
        arrays = {name: own[name].to_numpy() for name in ("year", "applicant", "department", "decision", "enrolled")}
        yield Piece(None, arrays | {"features": list_features(market).loc[own["applicant"]].to_numpy(np.float32)})

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[Ranking]:
        data = piece.arrays
        past = data["year"] < year
        x = data["features"].astype(float)
        x = x[:, np.ptp(x[past], axis=0) > 0]
        x /= x[past].std(axis=0)
        probability = fit(x[past], data["enrolled"][past], PENALTY).predict(x)
        rankings = []
        for department in np.unique(data["department"][~past]):
            mine = ~past & (data["department"] == department)
            rows = {"applicant": data["applicant"][mine], "score": probability[mine], "probability": probability[mine]}
            rows["level"] = levels(probability[mine], data["decision"][mine])
            rankings.append(Ranking("pooled", int(department), pd.DataFrame(rows)))
        return rankings
