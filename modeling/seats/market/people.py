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
    row: np.ndarray  # the rival's, in the table
    offer_chance: np.ndarray
    is_open: np.ndarray  # the rival's decision is not known
    advantage: np.ndarray  # the rival's liking over ours

    def threats(self, our_standing: np.ndarray) -> np.ndarray:
        moved = expit(logit(self.offer_chance) + OFFER_BY_STANDING * (our_standing[self.application] - USUAL_STANDING))
        return np.where(self.is_open, moved, self.offer_chance) * expit(self.advantage)

    def log_odds(self, our_standing: np.ndarray) -> np.ndarray:
        no_threat = np.exp(np.bincount(self.application, np.log1p(-self.threats(our_standing)), len(our_standing)))
        return logit(((1 - OTHER_PLANS_CHANCE) * no_threat).clip(LEAST_CHANCE))


@dataclass(frozen=True)
class _Scored:
    """`our_standing` is each application's in our order of merit, and `shift` is added to its log-odds."""

    rivalries: _Rivalries
    our_standing: np.ndarray
    shift: np.ndarray

    def chances(self) -> np.ndarray:
        return expit(self.rivalries.log_odds(self.our_standing) + self.shift)


def score_year(market: Market, year: int, setting: Setting, explain: bool) -> list[DepartmentScores]:
    """The market holds that year alone."""
    table = ChoiceTable(market, year)
    rows, signals = np.flatnonzero(table.is_ours), read_signals(table).columns
    likings = {
        topic: np.sum([weight * signals[name] for name, weight in named.items()], axis=0)
        for topic, named in WEIGHTS.items()
    }
    liking = setting.appeal + sum(likings.values())

    rivalries = _rivalries_of(table, rows, liking, setting)

    department = table.department[rows]
    at_usual_standing = rivalries.log_odds(np.full(len(rows), USUAL_STANDING))
    known_standing = standing(merit_rank(table, table.decision)[rows], group_size(table.intake)[rows])
    scored = _Scored(
        rivalries,
        our_standing=np.nan_to_num(known_standing, nan=USUAL_STANDING),
        shift=_shift_to_yields(at_usual_standing, department, setting.usual_yield[rows]),
    )
    explanations = None
    if explain:
        our_likings = {topic: part[rows] for topic, part in likings.items()}
        explanations = _explain(scored, our_likings, department, table.department_ids(rivalries.row))
    return split_by_department(METHOD, table, rows, scored.chances(), explanations)


def _rivalries_of(table: ChoiceTable, rows: np.ndarray, liking: np.ndarray, setting: Setting) -> _Rivalries:
    """A known decision settles a rival's offer. Else its chance is the simulation's, or for want of one the usual."""
    application, rival_rows = table.pair_with_rivals(rows)
    decision, simulated = table.decision[rival_rows], setting.offer_chance[rival_rows]
    is_known = np.isin(decision, [ACCEPTED, REJECTED, WITHDRAWN])
    offer_chance = np.where(is_known, decision == ACCEPTED, np.nan_to_num(simulated, nan=USUAL_OFFER_CHANCE))
    return _Rivalries(
        application,
        row=rival_rows,
        offer_chance=offer_chance.clip(LEAST_CHANCE, 1 - LEAST_CHANCE),
        is_open=~is_known & ((decision != WAITLISTED) | np.isnan(simulated)),
        advantage=liking[rival_rows] - liking[rows[application]],
    )


def _explain(
    scored: _Scored, likings: dict[Topic, np.ndarray], department: np.ndarray, rival_ids: np.ndarray
) -> list[Explanation]:
    """A topic's effect is the real chance less the one with that topic made typical of the department's applicants."""
    rivalries, chance = scored.rivalries, scored.chances()
    application = rivalries.application

    def above_typical(values: np.ndarray) -> np.ndarray:
        return values - shrunk_mean(department, values, strength=LEAST_CHANCE)

    def effect_of(advantage: np.ndarray) -> np.ndarray:
        return chance - replace(scored, rivalries=replace(rivalries, advantage=advantage)).chances()

    effects: dict[Topic, np.ndarray] = {
        "standing": chance - replace(scored, our_standing=np.full(len(chance), USUAL_STANDING)).chances()
    }
    for topic, part in likings.items():
        effects[topic] = effect_of(rivalries.advantage + above_typical(part)[application])
    effects = {"competition": above_typical(chance) - sum(effects.values()), **effects}  # what is left

    threats = rivalries.threats(scored.our_standing)
    strongest = strongest_of_each(application, threats)
    is_strongest = np.isin(np.arange(len(application)), strongest)
    effects["rival"] = effect_of(np.where(is_strongest, -np.inf, rivalries.advantage))

    reasons = reasons_worth_showing(effects, application[strongest], rival_ids[strongest])
    other_plans = np.full(len(chance), OTHER_PLANS_CHANCE)
    destinations = destinations_worth_showing(application, rival_ids, threats, other_plans, chance)
    return list(map(Explanation, reasons, destinations, _curves(rivalries, scored.shift), strict=True))


def _shift_to_yields(log_odds: np.ndarray, department: np.ndarray, usual_yield: np.ndarray) -> np.ndarray:
    """What to add to a department's log-odds for their mean chance to be its yield.

    One whose yield is not known gets the others' mean shift.
    """
    shift = np.zeros(len(log_odds))
    for _ in range(SHIFT_STEPS):
        mean_chance = shrunk_mean(department, expit(log_odds + np.nan_to_num(shift)), strength=LEAST_CHANCE)
        shift += logit(usual_yield) - logit(mean_chance)
    return pd.Series(shift).fillna(pd.Series(shift).mean()).fillna(0).to_numpy()


def _curves(rivalries: _Rivalries, shift: np.ndarray) -> list[Curve]:
    at_standings = [rivalries.log_odds(np.full(len(shift), each)) + shift for each in STANDINGS]
    levels, slopes, bends = np.polynomial.polynomial.polyfit(STANDINGS, at_standings, deg=2).round(DECIMALS).tolist()
    return list(map(Curve, levels, slopes, bends, strict=True))
