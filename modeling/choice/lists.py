"""The market as flat arrays with a row per choice, and the sums over lists and groups that every step needs."""

import numpy as np
import pandas as pd

from modeling.market import Market, encode

DECAY = 0.7  # a year counts this much of the one after it


class Lists:
    def __init__(self, market: Market, year: int) -> None:
        choices = market.choices
        self.market, self.rows = market, len(choices)
        self.person = pd.factorize(choices["applicant"])[0]
        self.size = np.bincount(self.person)[self.person]
        self.age = year - choices["year"].to_numpy()
        self.past = self.age > 0
        self.weight = np.where(self.past, DECAY ** (self.age - self.age[self.past].min(initial=99)).clip(0), 0)
        self.ours = market.trait("ours")
        self.decision = choices["decision"].to_numpy()
        self.position = choices["position"].where(choices["pool"] == 0).to_numpy()
        self.offered, self.enrolled = choices["offered"].to_numpy(), choices["enrolled"].to_numpy()
        traits = ("institution", "lineage", "subject", "subdomain", "domain", "college", "city", "sector", "kind")
        self.codes = {trait: market.codes(trait) for trait in traits} | {"location": encode(choices["location"])}
        self.codes["family"] = joint(self.codes["institution"], self.codes["subject"])  # a department with its tracks
        self.intake = joint(self.age, market.department_rows)

    def rest(self, values: np.ndarray) -> np.ndarray:
        """The mean of the known values among each choice's companions on its list."""
        known, filled = ~np.isnan(values), np.nan_to_num(values)
        others = total(self.person, known) - known
        return np.where(others > 0, (total(self.person, filled) - filled) / others.clip(1), np.nan)

    def companions(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each of `rows` paired with every other choice on its list: the position in `rows`, and the other's row."""
        sizes = self.size[rows]
        owner = np.repeat(np.arange(len(rows)), sizes)
        other = np.repeat(self.person.searchsorted(self.person[rows]) - sizes.cumsum() + sizes, sizes) + np.arange(
            len(owner)
        )
        distinct = other != rows[owner]
        return owner[distinct], other[distinct]


def joint(*codes: np.ndarray) -> np.ndarray:
    """One code for each combination, or -1 where any part is unknown."""
    combined, unknown = np.zeros(len(codes[0]), np.int64), np.zeros(len(codes[0]), bool)
    for part in codes:
        combined, unknown = combined * (part.max(initial=0) + 2) + part + 1, unknown | (part < 0)
    return np.where(unknown, -1, pd.factorize(combined)[0])


def total(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row, the sum over its group."""
    return np.bincount(group, values)[group]


def tally(*codes: np.ndarray) -> np.ndarray:
    """For each row, how many rows have its combination of codes; 1 where that is unknown."""
    group = joint(*codes)
    return np.where(group < 0, 1, np.bincount(group + 1)[group + 1])


def shrunk_mean(
    group: np.ndarray, values: np.ndarray, weight: np.ndarray, strength: float, prior: np.ndarray | float | None = None
) -> np.ndarray:
    """Each row's group mean of the known values, pulled towards `prior` (by default the overall mean)."""
    weight, values = weight * ~np.isnan(values), np.nan_to_num(values)
    if prior is None:
        prior = weight @ values / max(weight.sum(), 1e-9)
    return (total(group, weight * values) + strength * prior) / (total(group, weight) + strength)
