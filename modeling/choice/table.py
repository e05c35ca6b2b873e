"""The market as flat arrays with a row for each choice, and the sums over a list that several steps need."""

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.choice.columns import nan_as_zero
from modeling.choice.groups import UNKNOWN, combine_codes, group_size
from modeling.market import REGULAR_POOL, TRAITS, Market, encode

YEAR_DECAY = 0.7  # a year counts this much of the one after it


class ChoiceTable:
    """Every choice of the scored year and of the years before it. The rows of one list are next to each other.

    People and departments are numbered from 0, so that their numbers can index arrays. The market must hold no
    department that nobody chose.
    """

    def __init__(self, market: Market, year: int) -> None:
        choices = market.choices
        self.departments = market.departments

        self.applicant_id = choices["applicant"].to_numpy()
        self.person = pd.factorize(self.applicant_id)[0]
        self.list_size = group_size(self.person)
        # Person p has the rows from list_bounds[p] up to list_bounds[p + 1].
        self.list_bounds = np.append(0, np.bincount(self.person).cumsum())

        self.department = market.department_rows
        self.is_ours = market.trait("ours")
        self.department_traits = _encode_traits(market.departments)
        self.location, self.is_in_home_city = _encode_locations(market)

        self.years_ago = year - choices["year"].to_numpy()
        self.is_past = self.years_ago > 0
        self.weight = recency_weights(self.years_ago, self.is_past, YEAR_DECAY)
        self.intake = combine_codes(self.years_ago, self.department)  # one department in one year

        self.grades = market.grades.reindex(self.applicant_id).to_numpy(np.float32)
        self.decision = choices["decision"].to_numpy()
        # Positions on an extra quota's list cannot be compared with the regular ones.
        self.position = choices["position"].where(choices["pool"] == REGULAR_POOL).to_numpy(float)
        self.offered = choices["offered"].to_numpy(float)
        self.enrolled = choices["enrolled"].to_numpy(float)

    def __len__(self) -> int:
        return len(self.person)

    def trait(self, name: str) -> np.ndarray:
        """For each choice, the code of its department's trait."""
        return self.department_traits[name][self.department]

    def share_trait(self, name: str, rows: np.ndarray, other_rows: np.ndarray) -> np.ndarray:
        """For each of `rows`, whether its department has the same trait as that of its partner in `other_rows`."""
        codes = self.department_traits[name]
        return codes[self.department[rows]] == codes[self.department[other_rows]]

    def department_ids(self, rows: np.ndarray) -> np.ndarray:
        return self.departments.index.to_numpy()[self.department[rows]]

    def sum_by_person(self, codes: np.ndarray, values: np.ndarray) -> sparse.csr_array:
        """A row for each person and a column for each code, with the sum of `values` over their choices of that code.

        No code may be UNKNOWN.
        """
        sums = sparse.csr_array((values.copy(), codes.astype(np.int32), self.list_bounds.astype(np.int32)))
        sums.sum_duplicates()
        return sums

    def count_rivals_alike(self, trait: str) -> np.ndarray:
        """For each choice, how many others on its list share its trait. An unknown trait is shared with none."""
        codes = self.trait(trait)
        is_known = codes != UNKNOWN
        alike = np.zeros(len(self), np.float32)
        for distance in range(1, self.list_size.max()):
            above, below = slice(None, -distance), slice(distance, None)
            is_match = (self.person[above] == self.person[below]) & (codes[above] == codes[below]) & is_known[above]
            alike[above] += is_match
            alike[below] += is_match
        return alike

    def mean_over_rivals(self, values: np.ndarray) -> np.ndarray:
        """For each choice, the mean of the known values among the other choices on its list."""
        is_known = ~np.isnan(values)
        if not is_known.any():
            return np.full(len(self), np.nan)
        values = nan_as_zero(values)
        rivals_known = np.bincount(self.person, is_known)[self.person] - is_known
        rivals_sum = np.bincount(self.person, values)[self.person] - values
        return np.where(rivals_known > 0, rivals_sum / rivals_known.clip(min=1), np.nan)

    def pair_with_rivals(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each of `rows` paired with every other choice on its list: its position in `rows`, and the other's row."""
        sizes = self.list_size[rows]
        positions = np.repeat(np.arange(len(rows)), sizes)
        first_pair = sizes.cumsum() - sizes
        place_on_list = np.arange(len(positions)) - first_pair[positions]
        first_row = self.list_bounds[self.person[rows]]
        other_rows = first_row[positions] + place_on_list
        is_rival = other_rows != rows[positions]
        return positions[is_rival], other_rows[is_rival]


def recency_weights(years_ago: np.ndarray, counted: np.ndarray, decay: float) -> np.ndarray:
    """1 for the latest year among the `counted` rows, `decay` times less for each year before, and 0 for other rows."""
    weights = np.zeros(len(years_ago))
    if counted.any():
        weights[counted] = decay ** (years_ago[counted] - years_ago[counted].min())
    return weights


def _encode_traits(departments: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each trait as a code for every department. A `family` is a department together with its tracks."""
    codes = {trait: encode(departments[trait]) for trait in ("institution", "lineage", "subject", *TRAITS)}
    codes["family"] = combine_codes(codes["institution"], codes["subject"])
    return codes


def _encode_locations(market: Market) -> tuple[np.ndarray, np.ndarray]:
    """For each choice, the code of the applicant's exam location, and whether the department is in that city."""
    codes, names = pd.factorize(market.choices["location"])
    is_known = (names != "")[codes]
    city_codes = pd.Index(list(names)).get_indexer(market.departments["city"])
    is_in_home_city = is_known & (city_codes[market.department_rows] == codes)
    return np.where(is_known, codes, UNKNOWN), is_in_home_city
