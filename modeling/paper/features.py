"""Table 1: what an applicant's whole list looks like, computed once for each applicant."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.market import Market, encode

COMBINATIONS = ("A", "B", "C")

BASIC = ("choices",)
# How the list spreads over all universities.
INTER = (
    "universities",
    "private_universities",
    "kinds",
    "general_universities",
    "colleges",
    "domains",
    "subdomains",
    "private_share",
    "university_entropy",
    "college_entropy",
    "domain_entropy",
    "subdomain_entropy",
    "city_entropy",
)
# How it spreads within ours. A count and a share for each of our colleges follow these.
INTRA = (
    "own_choices",
    "own_share",
    "own_colleges",
    "own_domains",
    "own_subdomains",
    "own_college_entropy",
    "own_domain_entropy",
    "own_subdomain_entropy",
)

# Rounding makes equal lists equal to the last bit, whatever order their terms were summed in.
DECIMALS = 12


def combination(name: str, columns: list[str]) -> list[int]:
    """The positions of combination A, B or C among the columns of `list_features`."""
    basic = range(len(BASIC))
    inter = range(basic.stop, basic.stop + len(INTER))
    intra = range(inter.stop, len(columns))
    return {"A": [*basic, *inter], "B": [*basic, *intra], "C": [*basic, *inter, *intra]}[name]


class Spread(NamedTuple):
    """For each list, how many distinct values of a trait it has, and their entropy."""

    distinct: np.ndarray
    entropy: np.ndarray


class Lists(NamedTuple):
    """Choices as positions: each one's applicant among `size` applicants, and its row in `departments`."""

    owner: np.ndarray
    department_row: np.ndarray
    departments: pd.DataFrame
    size: int

    def only(self, wanted_departments: pd.Series) -> Lists:
        """The same applicants, with their choices of some departments only."""
        kept = np.flatnonzero(wanted_departments.to_numpy()[self.department_row])
        return self._replace(owner=self.owner[kept], department_row=self.department_row[kept])

    def lengths(self) -> np.ndarray:
        return np.bincount(self.owner, minlength=self.size)

    def spread(self, trait: str) -> Spread:
        """Over the choices whose `trait` is known."""
        known = self.only(self.departments[trait] != "")
        codes = encode(self.departments[trait])
        # Each pair of an applicant and a value as one number, with the applicant in its upper bits.
        value_bits = int(codes.max(initial=0)).bit_length()
        pairs, repeats = np.unique((known.owner << value_bits) + codes[known.department_row], return_counts=True)
        owner = pairs >> value_bits
        share = repeats / known.lengths()[owner]
        return Spread(
            distinct=np.bincount(owner, minlength=self.size),
            entropy=np.bincount(owner, -share * np.log(share), minlength=self.size),
        )


def list_features(market: Market) -> pd.DataFrame:
    """A row per applicant, by id. A choice whose value is unknown is left out of that one count, ratio or entropy."""
    owner, applicants = pd.factorize(market.choices["applicant"], sort=True)
    lists = Lists(owner, market.department_rows, market.departments, len(applicants))
    own_lists = lists.only(market.departments["ours"])

    values = {"choices": lists.lengths(), "own_choices": own_lists.lengths()}
    values["own_share"] = values["own_choices"] / values["choices"]
    values |= _university_features(lists)
    for trait in ("college", "domain", "subdomain"):
        values[f"{trait}s"], values[f"{trait}_entropy"] = lists.spread(trait)
        values[f"own_{trait}s"], values[f"own_{trait}_entropy"] = own_lists.spread(trait)

    columns = {name: values[name] for name in BASIC + INTER + INTRA} | _college_features(own_lists)
    table = np.array(list(columns.values()), dtype=float).T
    return pd.DataFrame(table.round(DECIMALS, out=table), index=applicants, columns=list(columns), copy=False)


def _university_features(lists: Lists) -> dict[str, np.ndarray]:
    departments = lists.departments
    universities = lists.spread("institution")
    private = lists.only(departments["sector"] == "private")
    general = lists.only(departments["kind"] == "general")
    with_known_sector = lists.only(departments["sector"] != "")
    return {
        "universities": universities.distinct,
        "university_entropy": universities.entropy,
        "private_universities": private.spread("institution").distinct,
        "private_share": private.lengths() / with_known_sector.lengths().clip(min=1),
        "general_universities": general.spread("institution").distinct,
        "kinds": lists.spread("kind").distinct,
        "city_entropy": lists.spread("city").entropy,
    }


def _college_features(own_lists: Lists) -> dict[str, np.ndarray]:
    """For each of our colleges that anybody chose: the choices there, and their share of the choices here."""
    college_of = own_lists.departments["college"]
    colleges = sorted(set(college_of.iloc[pd.unique(own_lists.department_row)]) - {""})
    counts = {college: own_lists.only(college_of == college).lengths() for college in colleges}
    with_known_college = own_lists.only(college_of != "").lengths().clip(min=1)
    features = {f"count:{college}": count for college, count in counts.items()}
    features |= {f"share:{college}": count / with_known_college for college, count in counts.items()}
    return features
