"""Score a market directly, as a run would but without the database."""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling import backtest
from modeling.market import Market
from modeling.ranker import DepartmentScores
from modeling.rankers import ranker_named, scoring_task
from modeling.results import Evaluation, Stage
from modeling.settings import Settings
from modeling.stages import hide_decisions, replay


def at_stage(market: Market, year: int, stage: Stage) -> Market:
    """`year` before its outcomes, with only the decisions that are known at that stage."""
    known = market.before_outcomes(year)
    visible = known.trait("ours") if stage == Stage.OURS else np.full(len(known.choices), stage == Stage.EVERYBODY)
    return hide_decisions(known, (known.choices["year"] == year).to_numpy() & ~visible)


def score(ranker_name: str, market: Market, year: int, explain: bool = False) -> list[DepartmentScores]:
    """The departments that the ranker has a ranking for."""
    ranker, task = ranker_named(ranker_name), scoring_task(market, year, Settings())
    pieces = (replace(piece, replay=not explain) for piece in ranker.split(task))
    return [scores for piece in pieces for scores in ranker.solve(piece, year, task.settings) if len(scores.rows)]


def all_rows(departments: list[DepartmentScores]) -> pd.DataFrame:
    return pd.concat(scores.rows.assign(department=scores.department) for scores in departments)


def evaluate(departments: list[DepartmentScores], market: Market, year: int) -> Evaluation:
    evaluation = backtest.evaluate(backtest.beside_outcomes(all_rows(departments), backtest.outcomes(market, year)))
    assert evaluation is not None
    return evaluation


def replayed_swing(known: Market, year: int, past_year: int) -> float:
    """The swing that a run of `year` would take from its back-test of the choice model."""
    return evaluate(score("choice", replay(known, past_year, year), past_year), known, past_year).university.swing
