"""The model's steps in order, from a market to every department's scores."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.special import expit

from modeling.choice.attendance import listing_propensities
from modeling.choice.blend import ScoredContests, score_contests
from modeling.choice.columns import Columns
from modeling.choice.contests import build_contests, relative_columns
from modeling.choice.curves import fit_curves
from modeling.choice.effort import FOR_CURVES, FOR_PROBABILITIES, Effort
from modeling.choice.features import OWN_FEATURES
from modeling.choice.grades import read_grades
from modeling.choice.groups import group_sum
from modeling.choice.history import read_history
from modeling.choice.reasons import find_destinations, find_reasons
from modeling.choice.scores import split_by_department
from modeling.choice.signals import read_signals
from modeling.choice.table import ChoiceTable
from modeling.market import ACCEPTED, Market
from modeling.ranker import DepartmentScores
from modeling.results import Explanation
from modeling.stages import announced

METHOD = "choice"


def score_year(market: Market, year: int, explain: bool) -> list[DepartmentScores]:
    """Fit the model on the years before `year`, and score that year's applications."""
    table = ChoiceTable(market, year)
    columns = _describe_choices(table)
    # The past is shown as this year stands: with the decisions of those departments only that have announced.
    is_announced = announced(market, year)[table.department]
    scored = _score_at_stage(table, columns, is_announced, FOR_PROBABILITIES)
    this_year = scored.select(~table.is_past[scored.contests.rows])
    chance = _enrolment_chances(table, this_year)

    explanations = None
    if explain:
        # The reasons are found meanwhile. Only one thread may fit trees, since scikit-learn resets the warning filters.
        with ThreadPoolExecutor(1) as thread:
            reasons = thread.submit(find_reasons, table, this_year)
            destinations = thread.submit(find_destinations, table, this_year.contests, chance)
            propensities = thread.submit(listing_propensities, table, columns)
            if is_announced.any():  # the curves rest on the lists alone
                scored = _score_at_stage(table, columns, np.zeros(len(table), bool), FOR_CURVES)
            curves = fit_curves(table, scored)
        parts = reasons.result(), destinations.result(), curves, propensities.result()
        explanations = list(map(Explanation, *parts, strict=True))
    return split_by_department(METHOD, table, this_year.contests.rows, chance, explanations)


def _describe_choices(table: ChoiceTable) -> Columns:
    """The columns that are the same at every stage of the season."""
    signals = read_signals(table)
    history = read_history(table, signals)
    still_needed = {name: values for name, values in signals.columns.items() if name in OWN_FEATURES}
    return still_needed | history | relative_columns(table, history) | read_grades(table)


def _score_at_stage(table: ChoiceTable, columns: Columns, is_announced: np.ndarray, effort: Effort) -> ScoredContests:
    contests = build_contests(table, columns, is_announced, effort)
    return score_contests(table, contests, effort)


def _enrolment_chances(table: ChoiceTable, scored: ScoredContests) -> np.ndarray:
    """Of several seats that we offer one applicant at most one is taken, so those chances sum to 1 at most."""
    rows = scored.contests.rows
    chance = expit(scored.log_odds)
    is_accepted = table.decision[rows] == ACCEPTED
    seats_taken = group_sum(table.person[rows], chance * is_accepted)
    return np.where(is_accepted, chance / seats_taken.clip(min=1), chance)
