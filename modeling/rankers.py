"""The rankers by name, and the tasks that a run gives them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pkgutil import resolve_name

from modeling import stages
from modeling.logistic import load_solver
from modeling.market import Market
from modeling.paper.features import list_features
from modeling.ranker import Ranker, Task
from modeling.seats.market.waitlists import simulate
from modeling.settings import PAPER_VARIANTS, Settings

# Imported on demand: each brings libraries that the others do not need.
RANKERS = {
    "choice": "modeling.choice.model:ChoiceRanker",
    "market": "modeling.seats.market.model:MarketRanker",
    "pooled": "modeling.paper.pooled:PooledRanker",
    "paper": "modeling.paper.search:PaperRanker",
}


def ranker_named(name: str) -> Ranker:
    return resolve_name(RANKERS[name])()


def ranker_names(methods: Iterable[str]) -> list[str]:
    """The paper's variants share one ranker, and need a stand-in for the departments that they cannot rank."""
    methods = set(methods)
    university_wide: list[str] = [name for name in ("choice", "market") if name in methods]
    return [*(university_wide or ["pooled"]), "paper"] if methods & set(PAPER_VARIANTS) else university_wide


def scoring_task(market: Market, year: int, settings: Settings) -> Task:
    """Score `year` from what could be known before its outcomes."""
    known = market.before_outcomes(year)
    return Task(known, year, settings, cache(partial(list_features, known)), cache(partial(simulate, known, year)))


def replay_task(task: Task, past_year: int) -> Task:
    """Score an earlier year as it stood at the stage that `task` is at."""
    market = stages.replay(task.market, past_year, like_year=task.year)
    return replace(task, market=market, year=past_year, simulation=cache(partial(simulate, market, past_year)))


def load_libraries(names: Iterable[str]) -> None:
    """Do now what solving with these rankers would first have to: import, and load or compile the logistic solver."""
    if "choice" in names:
        import_module("modeling.choice.scoring")
    if "market" in names:
        import_module("modeling.seats.market.people")
    load_solver()
