"""Table 1: what an applicant's whole list looks like, computed once for each applicant."""

import numpy as np
import pandas as pd

from modeling.market import Market

COMBINATIONS = ("A", "B", "C")
BASIC = ("choices",)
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


def combination(name: str, columns: list[str]) -> list[int]:
    """The positions of combination A, B or C among the columns of `list_features`."""
    first_intra = len(BASIC) + len(INTER)
    inter, intra = range(1, first_intra), range(first_intra, len(columns))
    return [0, *(inter if name in "AC" else ()), *(intra if name in "BC" else ())]


def list_features(market: Market) -> pd.DataFrame:
    """A row per applicant. A choice whose value is unknown is left out of that one count, ratio or entropy."""
    row, applicants = pd.factorize(market.choices["applicant"], sort=True)
    ours = market.trait("ours")

    def count(where: np.ndarray) -> np.ndarray:
        return np.bincount(row[where], minlength=len(applicants))

    def having(trait: str, value: str) -> np.ndarray:
        return (market.departments[trait] == value).to_numpy()[market.department_rows]

    def spread(trait: str, where: np.ndarray | bool = True) -> tuple[np.ndarray, np.ndarray]:
        """The number of distinct values, and their entropy."""
        codes = market.codes(trait)
        keep = (codes >= 0) & where
        width = codes.max() + 2
        pairs, sizes = np.unique(row[keep] * width + codes[keep], return_counts=True)
        owner = pairs // width
        share = sizes / count(keep)[owner]
        return (
            np.bincount(owner, minlength=len(applicants)),
            np.bincount(owner, -share * np.log(share), minlength=len(applicants)),
        )

    values = {"choices": np.bincount(row), "own_choices": count(ours)}
    values["own_share"] = values["own_choices"] / values["choices"]
    values["universities"], values["university_entropy"] = spread("institution")
    private = having("sector", "private")
    values["private_universities"] = spread("institution", private)[0]
    values["private_share"] = count(private) / count(market.codes("sector") >= 0).clip(1)
    values["general_universities"] = spread("institution", having("kind", "general"))[0]
    values["kinds"] = spread("kind")[0]
    values["city_entropy"] = spread("city")[1]
    for trait in ("college", "domain", "subdomain"):
        values[f"{trait}s"], values[f"{trait}_entropy"] = spread(trait)
        values[f"own_{trait}s"], values[f"own_{trait}_entropy"] = spread(trait, ours)

    table = {name: values[name] for name in BASIC + INTER + INTRA}
    colleges = sorted(set(market.departments["college"].loc[market.own()["department"].unique()]) - {""})
    counts = {college: count(ours & having("college", college)) for college in colleges}
    known = count(ours & (market.codes("college") >= 0)).clip(1)
    table |= {f"count:{college}": n for college, n in counts.items()}
    table |= {f"share:{college}": n / known for college, n in counts.items()}
    # Rounding makes equal lists equal to the last bit, whatever order their terms were summed in.
    return pd.DataFrame(table, index=applicants, dtype=float).round(12)
