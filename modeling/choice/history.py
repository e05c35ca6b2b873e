"""What past outcomes say about each choice: its utility, and its department's record.

Past applicants are dealt into folds, and each fold gets its values from the other folds. So the models stacked on top
are trained on numbers as uncertain as the scored year's, which come from all the folds.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from modeling.choice.columns import Columns, in_single_precision, nan_as_zero
from modeling.choice.fitting import fit_weights
from modeling.choice.groups import LEAST_WEIGHT, UNKNOWN, group_sum
from modeling.choice.signals import LIKING_TOPICS, Signals
from modeling.choice.table import ChoiceTable
from modeling.choice.utility import Design, Objective
from modeling.market import ACCEPTED, REJECTED, UNDECIDED, WAITLISTED

FOLDS = 4
FOLDS_AT_ONCE = 2  # NumPy and SciPy let threads run side by side; each holds a copy of most of the terms
SCORED_FOLD = FOLDS  # the scored year's choices, which have no outcomes to hold out

EASES = ("ease.offered", "ease.accepted", "ease.rejected")
EASE_SWEEPS = 6
# Ridges, each as the number of choices that a group needs to keep half of its effect.
EASE_PERSON_RIDGE = 0.5
EASE_TRAIT_RIDGES = {"institution": 3, "subject": 10, "lineage": 3}

# How many choices' worth of the wider average go into a department's record.
REACH_STRENGTH = 1e-3
OFFERED_STRENGTH = 3
YIELD_STRENGTH = 10
INSTITUTION_YIELD_STRENGTH = 5
REACH_RECENCY = 3  # a power of the years' weights: old wait lists say little about the next


def read_history(table: ChoiceTable, signals: Signals) -> Columns:
    """The columns `utility`, `ease.*` and `record.*`; for the scored year also `utility.TOPIC`, that topic's part."""
    fold = _person_folds(table)
    return _utilities(table, signals, fold) | _records(table, fold)


def _person_folds(table: ChoiceTable) -> np.ndarray:
    return np.where(table.is_past, table.person % FOLDS, SCORED_FOLD)


def year_folds(table: ChoiceTable, teaches: np.ndarray) -> np.ndarray:
    """The folds for what all of a year's applicants share, such as a cut-off, since the scored year cannot see its own.

    Each is a whole year, unless the rows that `teaches` marks are all of one, so that there is no other to learn from.
    """
    return table.years_ago if len(np.unique(table.years_ago[teaches])) > 1 else _person_folds(table)


def _utilities(table: ChoiceTable, signals: Signals, fold: np.ndarray) -> Columns:
    """Fit the utility model once for each fold, and once on all of them for the scored year.

    A fold's fit starts from zero, because the other folds' weights have seen its outcomes. The last fit holds nothing
    out, so it can start from their mean.
    """
    design = Design(table, signals)
    utility = np.zeros(len(table))

    def fit_without(held_out: int) -> np.ndarray:
        return fit_weights(Objective(table, design, table.weight * (fold != held_out)))

    with ThreadPoolExecutor(FOLDS_AT_ONCE) as threads:
        fold_weights = list(threads.map(fit_without, range(FOLDS)))
    for held_out, weights in enumerate(fold_weights):
        rows = np.flatnonzero(fold == held_out)
        utility[rows] = design.terms_of(rows).utilities(weights)

    weights = fit_weights(Objective(table, design, table.weight), nearby=np.mean(fold_weights, axis=0))
    rows = np.flatnonzero(fold == SCORED_FOLD)
    terms = design.terms_of(rows)
    utility[rows] = terms.utilities(weights)
    columns = {"utility": utility}
    for topic in LIKING_TOPICS:
        part = np.zeros(len(table))
        part[rows] = terms.utilities(weights * (design.topics == topic))
        columns[f"utility.{topic}"] = part
    return columns


def _records(table: ChoiceTable, fold: np.ndarray) -> Columns:
    """Each record is worked out for every fold and department, and a choice then looks up its own."""
    year_fold = year_folds(table, teaches=table.is_past)
    if_decided = np.where(table.decision == UNDECIDED, np.nan, 1.0)
    enrolled_if_offered = np.where(table.offered == 1, table.enrolled, np.nan)

    def tally(outcome: np.ndarray, weight: np.ndarray = table.weight) -> _Tally:
        return _Tally(table, year_fold, outcome, weight)

    taken = tally(enrolled_if_offered)
    institution_yield = taken.shrunk_mean("institution", INSTITUTION_YIELD_STRENGTH)
    reach = tally(_wait_list_reach(table), table.weight**REACH_RECENCY)
    eases = {
        "ease.offered": _ease(table, fold, table.offered),
        "ease.accepted": _ease(table, fold, if_decided * (table.decision == ACCEPTED)),
        "ease.rejected": _ease(table, fold, if_decided * (table.decision == REJECTED)),
    }
    records = {
        "record.reach": reach.shrunk_mean("lineage", REACH_STRENGTH),
        "record.offered": tally(table.offered).shrunk_mean("lineage", OFFERED_STRENGTH),
        "record.yield": taken.shrunk_mean("lineage", YIELD_STRENGTH, prior=institution_yield),
    }
    columns = {name: ease[fold, table.department] for name, ease in in_single_precision(eases).items()}
    columns |= {name: record[year_fold, table.department] for name, record in in_single_precision(records).items()}
    columns["record.seen"] = np.log1p(group_sum(table.trait("lineage"), table.weight)).astype(np.float32)
    return columns


def _wait_list_reach(table: ChoiceTable) -> np.ndarray:
    """For each choice, the log of the last wait-list position to which its department made an offer that year."""
    offers = np.flatnonzero(table.offered == 1)
    wait_list_position = np.where(table.decision[offers] == WAITLISTED, table.position[offers], 0)
    last_position = np.full(table.intake.max() + 1, np.nan)
    np.fmax.at(last_position, table.intake[offers], wait_list_position)  # fmax passes over NaN
    return np.log1p(last_position)[table.intake]


class _Tally:
    """An outcome's weighted sums and weights, with a row for each held-out fold and a column for each department."""

    def __init__(self, table: ChoiceTable, fold: np.ndarray, outcome: np.ndarray, weight: np.ndarray) -> None:
        self.traits = table.department_traits
        shape = (fold.max() + 1, len(table.departments))
        cell = np.ravel_multi_index((fold, table.department), shape)
        other_folds = 1 - np.eye(shape[0])

        def sum_over_other_folds(values: np.ndarray) -> np.ndarray:
            return other_folds @ np.bincount(cell, values, minlength=np.prod(shape)).reshape(shape)

        self.sums = sum_over_other_folds(weight * nan_as_zero(outcome))
        self.weights = sum_over_other_folds(weight * ~np.isnan(outcome))

    def shrunk_mean(self, trait: str, strength: float, prior: np.ndarray | None = None) -> np.ndarray:
        """The mean over the departments that share a trait, pulled towards `prior`, or else the overall mean."""
        if prior is None:
            prior = self.sums.sum(axis=1, keepdims=True) / self.weights.sum(axis=1, keepdims=True).clip(LEAST_WEIGHT)
        sums = np.array([group_sum(self.traits[trait], of_fold) for of_fold in self.sums])
        weights = np.array([group_sum(self.traits[trait], of_fold) for of_fold in self.weights])
        return (sums + strength * prior) / (weights + strength)


def _ease(table: ChoiceTable, fold: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """How much likelier a yes-or-no outcome is at a department than elsewhere, for the same applicant.

    The result has a row for each held-out fold and a column for each department.
    """
    weight = table.weight * ~np.isnan(outcome)
    weights = sparse.csr_array((weight, table.department, table.list_bounds))
    successes = sparse.csr_array((weight * nan_as_zero(outcome), table.department, table.list_bounds))
    person_fold = fold[table.list_bounds[:-1]]
    eases = []
    for held_out in range(SCORED_FOLD + 1):
        people = np.flatnonzero((person_fold != held_out) & (person_fold != SCORED_FOLD))
        eases.append(_fit_ease(table, weights[people], successes[people]))
    return np.array(eases)


def _fit_ease(table: ChoiceTable, weights: sparse.csr_array, successes: sparse.csr_array) -> np.ndarray:
    """Each department's ease, from the weights of all outcomes and of the successes, by person and department.

    A plain rate would mistake a department with strong applicants for an easy one. So this is a ridge regression of
    the outcome on an effect for the person, and effects for the department's school, subject and lineage, whose sum
    is the ease. It is solved by backfitting: each set of effects in turn is fitted to what the others leave.
    """
    ease = np.zeros(len(table.departments))
    total_weight, total_successes = weights.data.sum(), successes.data.sum()
    if total_successes in (0, total_weight):
        return ease

    rate = total_successes / total_weight
    person_weight, department_weight = weights.sum(axis=1), weights.sum(axis=0)
    person_excess = successes.sum(axis=1) - rate * person_weight
    department_excess = successes.sum(axis=0) - rate * department_weight
    person_ridge = EASE_PERSON_RIDGE * total_weight / np.count_nonzero(weights.data)

    effects = {trait: np.zeros(len(ease)) for trait in EASE_TRAIT_RIDGES}
    for _ in range(EASE_SWEEPS):
        person_effect = (person_excess - weights @ ease) / (person_weight + person_ridge)
        excess_beyond_people = department_excess - person_effect @ weights
        for trait, ridge in EASE_TRAIT_RIDGES.items():
            group = table.department_traits[trait] - UNKNOWN  # the unknown are a group of their own
            other_effects = ease - effects[trait]
            unexplained = excess_beyond_people - department_weight * other_effects
            effects[trait] = group_sum(group, unexplained) / (group_sum(group, department_weight) + ridge)
            ease = other_effects + effects[trait]
    return ease
