"""The market model as a ranker: one piece, which holds the scored year alone."""

from collections.abc import Iterator
from dataclasses import fields, replace

import numpy as np
import pandas as pd

from modeling.market import Market, settled_offers
from modeling.pieces import Piece, pack_market, unpack_market
from modeling.ranker import DepartmentScores, Task
from modeling.seats.market.appeal import levels
from modeling.seats.market.season import last_depths
from modeling.seats.market.setting import Setting
from modeling.settings import Settings
lazy from modeling.seats.market.people import score_year  # brings scikit-learn, which is slow to import

YIELD_STRENGTH = 10  # offers' worth of the university's yield that go into a department's
EXTREME_YIELD = 0.05


class MarketRanker:
    def split(self, task: Task) -> Iterator[Piece]:
        this_year = replace(task.market.of_years([task.year]), grades=pd.DataFrame())
        setting = _simulated_setting(task, len(this_year.choices)) or _setting_of_own_lists(task, this_year)
        yield Piece(department=None, arrays=pack_market(this_year) | setting.to_arrays())

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[DepartmentScores]:
        setting = Setting(*(piece.arrays[field.name] for field in fields(Setting)))
        return score_year(unpack_market(piece.arrays), year, setting, explain=not piece.replay)


def _simulated_setting(task: Task, choices: int) -> Setting | None:
    """A department's yield is what the forecast of its depth implies."""
    if (simulation := task.simulation()) is None:
        return None
    season, outcomes = simulation.season, simulation.outcomes
    # The forecast may go deeper than the simulation did, which takes further offers unless the list runs out first.
    deeper = simulation.waitlists["reached"].to_numpy() - np.median(outcomes.depth, axis=0)
    further = deeper * simulation.waitlists["chance_full"].to_numpy()
    yields = outcomes.filled.mean(axis=0) / (outcomes.offers.mean(axis=0) + further).clip(min=1)
    department = season.department[:choices]
    return Setting(
        season.appeal[department],
        outcomes.offer_chance[:choices],
        yields.clip(EXTREME_YIELD, 1 - EXTREME_YIELD)[department],
    )


def _setting_of_own_lists(task: Task, this_year: Market) -> Setting:
    person, department = pd.factorize(this_year.choices["applicant"])[0], this_year.department_rows
    is_public = (this_year.departments["sector"] == "public").to_numpy()
    if country := this_year.countries.get(task.year):  # which goes by the schools' names where there is no catalogue
        is_public = this_year.departments.index.isin(country.departments.loc[country.departments["is_public"], "id"])
    level, appeal_of_level = levels(person, department, is_public)
    yields = this_year.choices["department"].map(_last_yields(task.market, task.year)).to_numpy(float)
    return Setting(
        appeal_of_level * level[department], np.full(len(person), np.nan), yields.clip(EXTREME_YIELD, 1 - EXTREME_YIELD)
    )


def _last_yields(market: Market, year: int) -> pd.Series:
    """By department id: from the latest year with outcomes or else, if the list was to fill as before, from its depth."""
    own = market.own()
    latest_year = max(market.complete_years(), default=0)
    offers = own[settled_offers(own["offered"], own["enrolled"]) & (own["year"] == latest_year)]
    if len(offers):
        by_department = offers.groupby("department")["enrolled"]
        taken, made = by_department.sum(), by_department.size()
    else:
        quotas = market.quotas[market.quotas["year"] == year].set_index("department")["quota"]
        made = (quotas + last_depths(market, year)).dropna()
        taken = quotas[made.index]
    overall = taken.sum() / max(made.sum(), 1)
    return (taken + YIELD_STRENGTH * overall) / (made + YIELD_STRENGTH)
