"""The choice model as a ranking method. It is fitted on the whole university, so it is one piece."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit

from modeling.choice.blend import Blend
from modeling.choice.history import history
from modeling.choice.lists import Lists, total
from modeling.choice.offers import contest
from modeling.choice.position import curves
from modeling.choice.reasons import explain
from modeling.choice.signals import signals
from modeling.market import ACCEPTED, Market
from modeling.paper.matching import levels
from modeling.pieces import Piece, to_records
from modeling.ranker import SCORES, DepartmentScores, Task
from modeling.results import Curve, Explanation
from modeling.settings import Settings
from modeling.stages import announced

MOST_YEARS = 5
MOST_ROWS = 750_000  # of past choices, though never fewer than two years


class ChoiceRanker:
    def split(self, task: Task) -> Iterator[Piece]:
        market, year = task.market, task.year
        years = market.complete_years()[::-1][:MOST_YEARS]
        sizes = market.choices["year"].value_counts()[years].cumsum()
        market = market.of_years([year, *years[:2], *sizes.index[sizes <= MOST_ROWS]])
        location, names = pd.factorize(market.choices["location"])
        small = {"year": np.int16, "decision": np.int8, "pool": np.int16, "location": np.int32}
        choices = market.choices.assign(location=location).astype(
            small | dict.fromkeys(("position", "offered", "enrolled"), np.float32)
        )
        departments = market.departments[market.departments.index.isin(choices["department"].unique())]
        arrays = {"choices": to_records(choices), "departments": to_records(departments.reset_index(names="id"))}
        yield Piece(None, arrays | {"locations": np.array(names, dtype=str)})

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[DepartmentScores]:
        choices = pd.DataFrame(piece.arrays["choices"]).astype(
            dict.fromkeys(("position", "offered", "enrolled"), float)
        )
        choices["location"] = piece.arrays["locations"].astype(object)[choices["location"]]
        market = Market(
            choices, pd.DataFrame(piece.arrays["departments"]).set_index("id"), pd.DataFrame(), pd.DataFrame()
        )
        lists = Lists(market, year)
        listed = signals(lists)
        known = listed.columns | history(lists, listed)
        # The past is shown as this year stands: with the decisions of those departments only that have announced.
        visible = announced(market, year)[market.department_rows]
        now = contest(lists, known, visible)
        blend = Blend(lists, now)
        scored = ~lists.past[now.focal]
        rows = choices.iloc[now.focal[scored]][["applicant", "department", "decision"]]
        chance = expit(blend.score[scored])
        # Of several seats that we offer one applicant, at most one is taken.
        accepted = (rows["decision"] == ACCEPTED).to_numpy()
        chance /= np.where(accepted, total(lists.person[now.focal[scored]], chance * accepted), 1).clip(1)
        rows = rows.assign(score=chance, probability=chance)
        explanations = None
        if not piece.replay:
            early = contest(lists, known, np.zeros(lists.rows, bool)) if visible.any() else now
            shapes = curves(lists, early, (blend if early is now else Blend(lists, early)).score).round(4).tolist()
            details = explain(lists, now.only(scored), blend, chance)
            explanations = [Explanation(*detail, Curve(*shape)) for detail, shape in zip(details, shapes, strict=True)]
        found = []
        for department, positions in rows.groupby("department").indices.items():
            mine = rows.iloc[positions].reset_index(drop=True)
            mine["level"] = levels(mine["score"].to_numpy(), mine["decision"].to_numpy())
            explained = None if explanations is None else [explanations[position] for position in positions]
            found.append(DepartmentScores("choice", int(department), SCORES.conform(mine), explanations=explained))
        return found
