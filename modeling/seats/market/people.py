"""Each of our applicants' chance to come, with weights that are the same for every university and need no past of its own.

A rival is a threat if it makes an offer and is liked better. Somebody comes if no rival does both, and they have no
other plans. The weights were fitted to earlier years of seven universities in Taiwan and Chile.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from modeling.choice.groups import group_size, shrunk_mean
from modeling.choice.scores import split_by_department
from modeling.choice.signals import read_signals
from modeling.choice.standing import merit_rank
from modeling.choice.table import ChoiceTable
from modeling.explaining import destinations_worth_showing, reasons_worth_showing, strongest_of_each
from modeling.market import ACCEPTED, REJECTED, WAITLISTED, WITHDRAWN, Market
from modeling.ranker import DepartmentScores
from modeling.results import Curve, Explanation, Topic
from modeling.seats.market.setting import Setting
from modeling.seats.order import standing

METHOD = "market"
# What each signal of a list adds to the liking for one choice on it, by the topic that explains it.
WEIGHTS: dict[Topic, dict[str, float]] = {
    "school": {"school.share_institution": 0.68},
    "field": {"field.share_subdomain": 0.37, "field.taste_lineage": 1.49},
    "home": {"home.same": 0.78},
}
USUAL_OFFER_CHANCE = 0.43
OTHER_PLANS_CHANCE = 0.38
OFFER_BY_STANDING = 0.8  # in log-odds: those whom we rank high, the rivals do too
USUAL_STANDING = 0.7  # of those who are offered a seat
STANDINGS = np.array([-1.0, 0.7, 2.5])  # through which a curve is drawn
LEAST_CHANCE = 1e-4
DECIMALS = 4
SHIFT_STEPS = 8


@dataclass(frozen=True)
class _Rivalries:
    """A row for each of our applications paired with each other choice on its list."""

    application: np.ndarray
    offer_chance: np.ndarray
    is_open: np.ndarray  # the rival's decision is not known
    advantage: np.ndarray  # the rival's liking over ours

    def threats(self, our_standing: np.ndarray) -> np.ndarray:
        moved = expit(logit(self.offer_chance) + OFFER_BY_STANDING * (our_standing[self.application] - USUAL_STANDING))
        return np.where(self.is_open, moved, self.offer_chance) * expit(self.advantage)

    def log_odds(self, our_standing: np.ndarray) -> np.ndarray:
        no_threat = np.exp(np.bincount(self.application, np.log1p(-self.threats(our_standing)), len(our_standing)))
        return logit(((1 - OTHER_PLANS_CHANCE) * no_threat).clip(LEAST_CHANCE))


def score_year(market: Market, year: int, setting: Setting, explain: bool) -> list[DepartmentScores]:
    """The market holds that year alone."""
    table = ChoiceTable(market, year)
    rows, signals = np.flatnonzero(table.is_ours), read_signals(table).columns
    likings = {
        topic: np.sum([weight * signals[name] for name, weight in named.items()], axis=0)
        for topic, named in WEIGHTS.items()
    }
    liking = setting.appeal + sum(likings.values())

    application, rival_rows = table.pair_with_rivals(rows)
    decision = table.decision[rival_rows]
    is_known = np.isin(decision, [ACCEPTED, REJECTED, WITHDRAWN])
    simulated = np.nan_to_num(setting.offer_chance[rival_rows], nan=USUAL_OFFER_CHANCE)
    rivalries = _Rivalries(
        application,
        offer_chance=np.where(is_known, decision == ACCEPTED, simulated).clip(LEAST_CHANCE, 1 - LEAST_CHANCE),
        is_open=~is_known & ((decision != WAITLISTED) | np.isnan(setting.offer_chance[rival_rows])),
        advantage=liking[rival_rows] - liking[rows[application]],
    )

    usual, department = np.full(len(rows), USUAL_STANDING), table.department[rows]
    shift = _shift_to_yields(rivalries.log_odds(usual), department, setting.usual_yield[rows])
    known_standing = standing(merit_rank(table, table.decision)[rows], group_size(table.intake)[rows])
    our_standing = np.nan_to_num(known_standing, nan=USUAL_STANDING)
    chance = expit(rivalries.log_odds(our_standing) + shift)
    if not explain:
        return split_by_department(METHOD, table, rows, chance, None)

    def effect_of(changed: _Rivalries, at: np.ndarray = our_standing) -> np.ndarray:
        return chance - expit(changed.log_odds(at) + shift)

    def typical(values: np.ndarray) -> np.ndarray:
        return shrunk_mean(department, values, strength=LEAST_CHANCE)

    threats, rival_ids = rivalries.threats(our_standing), table.department_ids(rival_rows)
    strongest = strongest_of_each(application, threats)
    effects: dict[Topic, np.ndarray] = {
        "competition": chance - typical(chance),
        "standing": effect_of(rivalries, usual),
    }
    for topic, part in likings.items():
        lead = (part[rows] - typical(part[rows]))[application]
        effects[topic] = effect_of(replace(rivalries, advantage=rivalries.advantage + lead))
    effects["competition"] -= sum(effect for topic, effect in effects.items() if topic != "competition")
    is_strongest = np.isin(np.arange(len(application)), strongest)
    effects["rival"] = effect_of(replace(rivalries, advantage=np.where(is_strongest, -np.inf, rivalries.advantage)))

    reasons = reasons_worth_showing(effects, application[strongest], rival_ids[strongest])
    destinations = destinations_worth_showing(
        application, rival_ids, threats, np.full(len(rows), OTHER_PLANS_CHANCE), chance
    )
    explanations = list(map(Explanation, reasons, destinations, _curves(rivalries, shift)))
    return split_by_department(METHOD, table, rows, chance, explanations)


def _shift_to_yields(log_odds: np.ndarray, department: np.ndarray, usual_yield: np.ndarray) -> np.ndarray:
    """What to add to a department's log-odds for their mean chance to be its yield.

    One whose yield is not known gets the others' mean shift.
    """
    shift = np.zeros(len(log_odds))
    for _ in range(SHIFT_STEPS):
        shift += logit(usual_yield) - logit(
            shrunk_mean(department, expit(log_odds + np.nan_to_num(shift)), strength=LEAST_CHANCE)
        )
    return pd.Series(shift).fillna(pd.Series(shift).mean()).fillna(0).to_numpy()


def _curves(rivalries: _Rivalries, shift: np.ndarray) -> list[Curve]:
    at_standings = [rivalries.log_odds(np.full(len(shift), each)) + shift for each in STANDINGS]
    levels, slopes, bends = np.polynomial.polynomial.polyfit(STANDINGS, at_standings, deg=2).round(DECIMALS).tolist()
    return list(map(Curve, levels, slopes, bends))
