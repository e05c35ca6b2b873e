"""One logistic model for the whole university.

It stands in where the paper's method has no ranking and the choice model was not trained.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.logistic import fit
from modeling.market import settled_offers
from modeling.paper.matching import levels
from modeling.pieces import NamedArrays, Piece
from modeling.ranker import DepartmentScores, Task
from modeling.settings import Settings

YEARS = 3  # how many of the latest complete years it learns from
PENALTY = 10.0  # the ridge, on standardised features


@dataclass(frozen=True)
class Applications(NamedArrays):
    """A row for each past offer whose outcome is known, and for each application of the scored year."""

    year: np.ndarray
    applicant: np.ndarray
    department: np.ndarray
    decision: np.ndarray
    enrolled: np.ndarray
    features: np.ndarray  # the columns of `list_features`, in single precision to halve the piece


class PooledRanker:
    def split(self, task: Task) -> Iterator[Piece]:
        own = task.market.own()
        in_past_years = own["year"].isin(task.market.complete_years()[-YEARS:])
        is_settled_offer = settled_offers(own["offered"], own["enrolled"])
        rows = own[(own["year"] == task.year) | (in_past_years & is_settled_offer)]
        applications = Applications(
            year=rows["year"].to_numpy(),
            applicant=rows["applicant"].to_numpy(),
            department=rows["department"].to_numpy(),
            decision=rows["decision"].to_numpy(),
            enrolled=rows["enrolled"].to_numpy(),
            features=task.list_features().loc[rows["applicant"]].to_numpy(np.float32),
        )
        yield Piece(None, applications.to_arrays())

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[DepartmentScores]:
        applications = Applications.from_arrays(piece.arrays)
        is_past = applications.year < year
        probability = _probabilities(applications, is_past)

        results = []
        for department in np.unique(applications.department[~is_past]).tolist():
            is_scored_here = ~is_past & (applications.department == department)
            score = probability[is_scored_here]
            rows = {
                "applicant": applications.applicant[is_scored_here],
                "score": score,
                "probability": score,
                "level": levels(score, applications.decision[is_scored_here]),
            }
            results.append(DepartmentScores("pooled", department, pd.DataFrame(rows)))
        return results


def _probabilities(applications: Applications, is_past: np.ndarray) -> np.ndarray:
    """For every row, from a fit on the past ones."""
    varies = np.ptp(applications.features[is_past], axis=0) > 0
    x = applications.features[:, varies].astype(float)
    x /= x[is_past].std(axis=0)
    return fit(x[is_past], applications.enrolled[is_past], PENALTY).predict(x)
