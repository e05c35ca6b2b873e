"""The one interface of a ranking method: split a task into pieces, then solve each piece on its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

import pandas as pd

from modeling.frames import FrameSchema
from modeling.market import Market
from modeling.paper.report import PaperReport
from modeling.pieces import Piece
from modeling.results import Explanation
from modeling.seats.market.waitlists import Simulation
from modeling.settings import Settings

# `applicant` is the market's id. `score` decides the order; `level` is the matching level.
SCORES = FrameSchema({"applicant": int, "score": float, "probability": float, "level": int})


@dataclass(frozen=True)
class Task:
    """Score `year`, whose outcomes the market must not hold.

    `list_features` gives the paper's features of every applicant, by id. They depend on the lists alone, so they are
    worked out at most once, for a run's task and its replay together. `simulation` is worked out once for each.
    """

    market: Market
    year: int
    settings: Settings
    list_features: Callable[[], pd.DataFrame]
    simulation: Callable[[], Simulation | None]


@dataclass(frozen=True)
class DepartmentScores:
    """One method's answer for one department.

    `rows` has the columns of SCORES. It is empty where the method has no ranking, and `report.gap` then says why.
    A method that explains itself gives an explanation for each row.
    """

    method: str
    department: int
    rows: pd.DataFrame = field(default_factory=SCORES.empty)
    report: PaperReport = field(default_factory=PaperReport)
    explanations: list[Explanation] | None = None


class Ranker(Protocol):
    def split(self, task: Task) -> Iterator[Piece]: ...

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[DepartmentScores]: ...
