"""How much an applicant likes each choice: a multinomial logit over their offers and "none of them".

A choice's utility is a weighted sum of its terms, and "none of them" has a utility of zero. Somebody takes an offer
with a chance in proportion to its appeal, which is exp(utility). Every weight has a standard normal prior, so the
value of a term is the standard deviation that we expect of its effect.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.choice.fitting import TYPICAL_VARIANCE
from modeling.choice.groups import UNKNOWN, combine_codes, one_hot, sparse_rows
from modeling.choice.signals import Signals
from modeling.choice.table import ChoiceTable

UNSEEN_OFFER = 0.35  # the share of an offer that a choice counts as when we cannot tell whether it made one
UTILITY_LIMIT = 30  # keeps exp() finite during a wild trial step

# The standard deviations of the priors. First, of being listed at all, against "none of them".
LISTED_SPREAD = 5.0
# Of an effect for each value of a department's trait, or of a pair of traits.
TRAIT_SPREADS = {"institution": 1.0, "lineage": 0.3, "family": 0.3, "subject": 0.25, "subdomain": 0.3}
TRAIT_PAIR_SPREADS = {("sector", "kind"): 1.0, ("institution", "domain"): 0.2, ("institution", "city"): 0.2}
# Of an effect for each dimension of a department's taste vector.
TASTE_SPREAD = 0.5
# Of an effect for each exam location with each value of a trait.
LOCATION_SPREADS = {"institution": 0.2, "city": 0.2}
# Of an effect for each two values of a trait that meet on a list.
MEETING_SPREADS = {"city": 0.25, "subdomain": 0.2, "institution": 0.2}
MEETING_TOPICS = {"city": "home", "subdomain": "field", "institution": "school"}
NO_TOPIC = ""


def offer_shares(table: ChoiceTable) -> np.ndarray:
    """For each choice, 1 if it made an offer, 0 if it did not, and UNSEEN_OFFER if that is unknown."""
    return np.where(np.isnan(table.offered), UNSEEN_OFFER, table.offered)


@dataclass(frozen=True)
class Terms:
    """The design matrix of some choices, in three blocks of columns, each stored in the way that multiplies quickest.

    `of_department` has a row for each department, since all its choices share those terms, and `department` says
    which is whose. `effects` is mostly zeros, and `signals` is dense.
    """

    of_department: sparse.csr_array
    department: np.ndarray
    effects: sparse.csc_array
    signals: np.ndarray

    def squared(self) -> Terms:
        return Terms(self.of_department.power(2), self.department, self.effects.power(2), self.signals**2)

    def utilities(self, weights: np.ndarray) -> np.ndarray:
        """The matrix times `weights`: a utility for each choice."""
        block_ends = np.cumsum([self.of_department.shape[1], self.effects.shape[1]])
        department_weights, effect_weights, signal_weights = np.split(weights.astype(np.float32), block_ends)
        of_department = self.of_department @ department_weights
        return of_department.take(self.department) + self.effects @ effect_weights + self.signals @ signal_weights

    def weighted_sums(self, choice_weights: np.ndarray) -> np.ndarray:
        """`choice_weights` times the matrix: a sum for each term."""
        by_department = np.bincount(self.department, choice_weights, minlength=self.of_department.shape[0])
        by_choice = choice_weights.astype(np.float32)
        return np.concatenate([by_department @ self.of_department, by_choice @ self.effects, by_choice @ self.signals])


class Design:
    """The terms of every choice in the table. `topics` has the topic of each term, in the order of the weights."""

    def __init__(self, table: ChoiceTable, signals: Signals) -> None:
        self.department = table.department
        self.of_department = _department_terms(table, signals.department_taste)
        topics = [NO_TOPIC] * self.of_department.shape[1]

        blocks = []
        for topic, block in _effect_blocks(table):
            blocks.append(block)
            topics += [topic] * block.shape[1]
        self.effects = sparse.hstack(blocks, format="csr")

        self.signals = list(signals.columns.values())
        self.signal_means = np.array([values.mean() for values in self.signals])
        topics += [name.partition(".")[0] for name in signals.columns]
        self.topics = np.array(topics)

    def terms_of(self, rows: np.ndarray) -> Terms:
        signals = np.array([values[rows] for values in self.signals]).T
        signals -= self.signal_means
        return Terms(self.of_department, self.department[rows], self.effects[rows].tocsc(), signals)


def _effect_blocks(table: ChoiceTable) -> Iterator[tuple[str, sparse.csr_array]]:
    """The sparse terms that depend on who the applicant is, each block with its topic."""
    for trait, spread in LOCATION_SPREADS.items():
        yield "home", one_hot(combine_codes(table.location, table.trait(trait)), spread)
    for trait, spread in MEETING_SPREADS.items():
        yield MEETING_TOPICS[trait], _meeting_terms(table, trait, spread)


def _department_terms(table: ChoiceTable, taste: np.ndarray) -> sparse.csr_array:
    """A row for each department, with the terms that are the same whoever lists it."""
    traits = table.department_traits
    blocks = [sparse.csr_array(np.full((len(taste), 1), LISTED_SPREAD))]
    for trait, spread in TRAIT_SPREADS.items():
        blocks.append(one_hot(traits[trait], spread))
    for (first, second), spread in TRAIT_PAIR_SPREADS.items():
        blocks.append(one_hot(combine_codes(traits[first], traits[second]), spread))
    mean_taste = np.average(taste, axis=0, weights=np.bincount(table.department))
    blocks.append(sparse.csr_array(TASTE_SPREAD * (taste - mean_taste)))
    return sparse.hstack(blocks, format="csr", dtype=np.float32)


def _meeting_terms(table: ChoiceTable, trait: str, spread: float) -> sparse.csr_array:
    """A column for each (this choice's value, a rival's value) of a trait, with the number of such rivals.

    It lets a city, say, do well against one city and badly against another. The counts are divided by the root of the
    number of rivals, so that the sum of the effects has the same spread on lists of every length.
    """
    codes = table.trait(trait)
    is_known = codes != UNKNOWN
    known_codes = codes.clip(min=0).astype(np.int32)  # an unknown value borrows code 0, but with a count of zero
    values_on_list = table.sum_by_person(known_codes, is_known.astype(np.float32))
    rival_values = values_on_list[table.person] - one_hot(codes, 1)
    scale = is_known * spread / np.sqrt((table.list_size - 1).clip(min=1))
    entries = np.diff(rival_values.indptr)
    values = rival_values.data * np.repeat(scale.astype(np.float32), entries)
    meetings = combine_codes(np.repeat(known_codes, entries), rival_values.indices)
    return sparse_rows(values, meetings, rival_values.indptr, meetings.max(initial=0) + 1)


class Objective:
    """The negative log-posterior of the weights, which the fit minimises:

        sum over people of weight x log(appeal of all their options / appeal of those they may have taken)
        + sum of squared weights / 2

    Where we know what somebody took, the denominator is that one choice. Where we know only that they did not come to
    us, it is every other offer and "none of them".
    """

    def __init__(self, table: ChoiceTable, design: Design, weight: np.ndarray) -> None:
        offer_share = offer_shares(table)
        offers = np.flatnonzero((weight > 0) & (offer_share > 0))
        self.terms = design.terms_of(offers)
        self.offer_share = offer_share[offers]
        self.offer_weight = weight[offers]
        _, first_offers, self.person = np.unique(table.person[offers], return_index=True, return_inverse=True)
        self.person_weight = self.offer_weight[first_offers]

        enrolled = table.enrolled[offers]
        self.maybe_taken = np.flatnonzero(enrolled != 0)  # taken, or not known
        self.maybe_taker = self.person[self.maybe_taken]
        self.maybe_took_none = np.bincount(self.person, enrolled == 1) == 0

    def value_and_gradient(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        utility = self.terms.utilities(weights).clip(-UTILITY_LIMIT, UTILITY_LIMIT)
        appeal = self.offer_share * np.exp(utility, dtype=float)
        people = len(self.person_weight)
        of_options = np.bincount(self.person, appeal) + 1  # "none of them" has an appeal of exp(0)
        of_taken = np.bincount(self.maybe_taker, appeal[self.maybe_taken], people) + self.maybe_took_none
        value = self.person_weight @ np.log(of_options / of_taken) + weights @ weights / 2

        # The derivative by an offer's utility is its share of the options less its share of what may have been taken.
        by_appeal = (self.person_weight / of_options).take(self.person)
        by_appeal[self.maybe_taken] -= (self.person_weight / of_taken)[self.maybe_taker]
        return value, self.terms.weighted_sums(by_appeal * appeal) + weights

    def curvature(self) -> np.ndarray:
        """Roughly the second derivative by each weight."""
        return TYPICAL_VARIANCE * self.terms.squared().weighted_sums(self.offer_weight) + 1
