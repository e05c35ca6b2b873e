"""What the lists alone say about each choice. No outcome is read, so the scored year's own lists count too."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from modeling.choice.columns import Columns, batches, in_single_precision
from modeling.choice.groups import UNKNOWN, count_pairs, group_size, shrunk_mean
from modeling.choice.table import ChoiceTable
from modeling.results import Topic

# The topics of liking on which an applicant's page can give a reason, each with the traits that it covers.
LIKING_TOPICS: dict[Topic, tuple[str, ...]] = {
    "school": ("institution", "sector"),
    "field": ("subject", "subdomain", "domain", "college", "family"),
    "home": ("city",),
}

# Added to the counts in a ratio, so that a handful of choices cannot make it extreme.
PULL_OBSERVED_PRIOR = 1
PULL_EXPECTED_PRIOR = 2
GROWTH_PRIOR = 5
CO_LISTING_PRIOR = 2

TASTE_DIMENSIONS = {"lineage": 24, "subject": 12, "institution": 6}
TASTE_TOPICS = {"lineage": "field", "subject": "field", "institution": "school"}
TASTE_SVD_ITERATIONS = 4
LEAST_LENGTH = 1e-9  # leaves a vector of zeros at zero when it is scaled to length 1

# The utility model has one penalty for all signals, so these bring the demand signals to the spread of the others.
DEMAND_SHARE_UNIT = 1e-4
DEMAND_SHARE_DIVISOR = 3
AUDIENCE_SCALE = 2
AUDIENCE_STRENGTH = 5  # choices, for `shrunk_mean`
AUDIENCE_SIGNALS = ("list.size", "school.share_institution", "field.share_subdomain")


@dataclass(frozen=True)
class Signals:
    """`columns` are for each choice. `department_taste` has a vector for each department: see `_taste_vectors`."""

    columns: Columns
    department_taste: np.ndarray


def read_signals(table: ChoiceTable) -> Signals:
    columns = in_single_precision({"list.size": np.log(table.list_size), "list.alone": table.list_size == 1})
    columns |= _likeness_signals(table)
    columns |= _home_signals(table)
    tastes = {trait: _taste_vectors(table, trait) for trait in TASTE_DIMENSIONS}
    for trait, taste in tastes.items():
        columns[f"{TASTE_TOPICS[trait]}.taste_{trait}"] = _taste_agreement(table, taste)
    columns |= _demand_signals(table)
    columns |= _audience_signals(table, columns)
    return Signals(columns, department_taste=tastes["lineage"])


def _rival_count(table: ChoiceTable) -> np.ndarray:
    """How many other choices are on each choice's list; at least 1, so that it can be divided by."""
    return (table.list_size - 1).clip(min=1).astype(np.float32)


def _likeness_signals(table: ChoiceTable) -> Columns:
    """How much of the rest of the list has this choice's school, field or city, a sign of what the person wants."""
    rival_count = _rival_count(table)
    columns = {}
    for topic, traits in LIKING_TOPICS.items():
        for trait in traits:
            rivals_alike = table.count_rivals_alike(trait)
            columns[f"{topic}.share_{trait}"] = rivals_alike / rival_count
            columns[f"{topic}.any_{trait}"] = rivals_alike > 0
    columns["school.share_ours"] = table.is_ours * columns["school.share_institution"]
    return in_single_precision(columns)


def _home_signals(table: ChoiceTable) -> Columns:
    """Stand-ins for distance. A pull is how much more often than by chance people from here apply there, as a log."""
    columns = {"home.same": table.is_in_home_city}
    from_here = group_size(table.location - UNKNOWN)
    for trait in ("city", "institution"):
        destination = table.trait(trait)
        observed = count_pairs(table.location, destination)
        expected = from_here * group_size(destination - UNKNOWN) / len(table)
        pull = np.log((observed + PULL_OBSERVED_PRIOR) / (expected + PULL_EXPECTED_PRIOR))
        columns[f"home.pull_{trait}"] = np.where((table.location == UNKNOWN) | (destination == UNKNOWN), 0, pull)
    return in_single_precision(columns)


def _taste_vectors(table: ChoiceTable, trait: str) -> np.ndarray:
    """A unit vector for each department's trait. Values that are listed with the same others point the same way.

    The vectors are the leading factors of how often two values are on one list. That count is evened out first, so
    that neither long lists nor popular values dominate it.
    """
    codes = table.department_traits[trait] - UNKNOWN  # "unknown" is a value like the others here
    listed = table.sum_by_person(codes[table.department], np.ones(len(table))).sign()
    listed = sparse.diags_array(listed.sum(axis=1) ** -0.5) @ listed
    co_listed = listed.T @ listed
    by_popularity = sparse.diags_array((co_listed.sum(axis=1) + CO_LISTING_PRIOR) ** -0.5)
    with_others = co_listed - sparse.diags_array(co_listed.diagonal())
    affinity = by_popularity @ with_others @ by_popularity

    dimensions = min(TASTE_DIMENSIONS[trait], affinity.shape[0])
    factors, strengths, _ = randomized_svd(affinity, dimensions, n_iter=TASTE_SVD_ITERATIONS, random_state=0)
    vectors = factors * strengths
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + LEAST_LENGTH
    return vectors.astype(np.float32)[codes]


def _taste_agreement(table: ChoiceTable, department_taste: np.ndarray) -> np.ndarray:
    """The mean cosine between each choice's taste vector and its rivals'."""
    listed = table.sum_by_person(table.department, np.ones(len(table), np.float32))
    list_taste = listed @ department_taste
    agreement = np.empty(len(table), np.float32)
    for rows in batches(len(table)):
        own_taste = department_taste.take(table.department[rows], axis=0)
        rivals_taste = list_taste.take(table.person[rows], axis=0) - own_taste
        agreement[rows] = np.einsum("ij,ij->i", own_taste, rivals_taste)
    return agreement / _rival_count(table)


def _demand_signals(table: ChoiceTable) -> Columns:
    """A department's share of the year's choices, and its growth against its share in the other years."""
    lineage = table.trait("lineage")
    demand = count_pairs(table.years_ago, lineage)
    year_size = group_size(table.years_ago)
    share_in_other_years = (group_size(lineage) - demand) / (len(table) - year_size).clip(min=1)
    usual_demand = share_in_other_years * year_size
    is_new = usual_demand == 0
    growth = np.log((demand + GROWTH_PRIOR) / (usual_demand + GROWTH_PRIOR))
    return in_single_precision(
        {
            "demand.share": np.log(demand / year_size / DEMAND_SHARE_UNIT) / DEMAND_SHARE_DIVISOR,
            "demand.growth": np.where(is_new, 0, growth),
            "demand.new": is_new,
        }
    )


def _audience_signals(table: ChoiceTable, columns: Columns) -> Columns:
    """The kind of list that a department is usually on: how long, how single-minded, and how much of it is public."""
    is_public = (table.departments["sector"] == "public").to_numpy(float)[table.department]
    of_list = {name: columns[name] for name in AUDIENCE_SIGNALS}
    of_list["public"] = table.mean_over_rivals(is_public)
    lineage = table.trait("lineage")
    return in_single_precision(
        {
            f"demand.{name}": AUDIENCE_SCALE * shrunk_mean(lineage, values, AUDIENCE_STRENGTH)
            for name, values in of_list.items()
        }
    )
