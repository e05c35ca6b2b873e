"""What the lists alone say about each choice. No outcome is read, so the scored year's own lists count too."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from modeling.choice.lists import Lists, shrunk_mean, tally, total

# The signals of each topic on which an applicant's page can give a reason.
SHARED = {
    "school": ("institution", "sector"),
    "field": ("subject", "subdomain", "domain", "college", "family"),
    "home": ("city",),
}
TASTE_SIZES = {"lineage": 24, "subject": 12, "institution": 6}


class Signals(NamedTuple):
    """`columns` are named `topic.signal`; `taste` places each department among those that it is listed with."""

    columns: dict[str, np.ndarray]
    taste: np.ndarray


def signals(lists: Lists) -> Signals:
    codes, others = lists.codes, (lists.size - 1).clip(1)
    columns = {"list.size": np.log(lists.size), "list.alone": lists.size == 1}
    for topic, traits in SHARED.items():
        for trait in traits:
            companions = tally(lists.person, codes[trait]) - 1
            columns[f"{topic}.share_{trait}"], columns[f"{topic}.any_{trait}"] = companions / others, companions > 0
    columns["school.share_ours"] = lists.ours * columns["school.share_institution"]

    # How much more often than chance people from here apply there stands in for distance.
    home = codes["location"]
    columns["home.same"] = (lists.market.trait("city") == lists.market.choices["location"].to_numpy()) & (home >= 0)
    for trait in ("city", "institution"):
        pull = np.log((tally(home, codes[trait]) + 1) / (tally(home) * tally(codes[trait]) / lists.rows + 2))
        columns[f"home.pull_{trait}"] = np.where((home >= 0) & (codes[trait] >= 0), pull, 0)

    tastes = {trait: _taste(lists, codes[trait], size) for trait, size in TASTE_SIZES.items()}
    starts = np.flatnonzero(np.diff(lists.person, prepend=-1))
    for trait, taste in tastes.items():
        rest = np.add.reduceat(taste, starts)[lists.person] - taste
        columns[f"{'school' if trait == 'institution' else 'field'}.taste_{trait}"] = (taste * rest).sum(
            axis=1
        ) / others
    columns |= _demand(lists, columns)
    return Signals({name: values.astype(np.float32) for name, values in columns.items()}, tastes["lineage"])


def _taste(lists: Lists, code: np.ndarray, size: int) -> np.ndarray:
    """A unit vector for each choice, from the leading factors of how often two are on one list."""
    listed = sparse.csr_array((np.ones(lists.rows), (lists.person, code + 1)))
    listed.data[:] = 1
    listed = sparse.diags_array(listed.sum(axis=1) ** -0.5) @ listed
    together = listed.T @ listed
    scale = sparse.diags_array((together.sum(axis=1) + 2) ** -0.5)
    together = scale @ (together - sparse.diags_array(together.diagonal())) @ scale
    vectors, strengths, _ = randomized_svd(together, min(size, together.shape[0]), n_iter=4, random_state=0)
    vectors *= strengths
    return (vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)).astype(np.float32)[code + 1]


def _demand(lists: Lists, columns: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A department's share of this year's choices against the other years', and the kind of list that it is on."""
    lineage, everything = lists.codes["lineage"], np.ones(lists.rows)
    this_year, year_size = tally(lists.age, lineage), tally(lists.age)
    usual = (total(lineage, everything) - this_year) / (lists.rows - year_size).clip(1) * year_size
    found = {
        "demand.share": np.log(this_year / year_size * 1e4) / 3,
        "demand.growth": np.where(usual > 0, np.log((this_year + 5) / (usual + 5)), 0),
        "demand.new": usual == 0,
    }
    public = lists.rest((lists.market.departments["sector"] == "public").to_numpy(float)[lists.market.department_rows])
    typical = {name: columns[name] for name in ("list.size", "school.share_institution", "field.share_subdomain")}
    for name, values in (typical | {"public": public}).items():
        found[f"demand.{name}"] = 2 * shrunk_mean(lineage, values, everything, 5)
    return found
