"""Several years of choice lists: the one input that every ranking method reads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.frames import FrameSchema

DECISIONS = ("accepted", "waitlisted", "rejected", "withdrawn")
UNDECIDED, ACCEPTED, WAITLISTED, REJECTED, WITHDRAWN = range(5)
TRAITS = ("college", "domain", "subdomain", "city", "sector", "kind")
REGULAR_POOL = 0

# In all of these frames an unknown number is NaN and unknown text is empty. `applicant` and `department` are ids.
# A row for each choice, each list's together. An applicant's id is unique over all years.
CHOICES = FrameSchema(
    {
        "year": int,
        "applicant": int,
        "department": int,
        "location": str,
        "decision": int,  # one of the codes above
        "position": float,
        "pool": int,  # REGULAR_POOL, or a code for each extra quota
        "offered": float,
        "enrolled": float,
    }
)
# Indexed by id.
DEPARTMENTS = FrameSchema(
    {
        "institution": str,
        "ours": bool,
        "name": str,
        "subject": str,  # the name without its track or ending
        "lineage": str,  # the same for departments of which one continues the other
        **dict.fromkeys(TRAITS, str),
    }
)
QUOTAS = FrameSchema({"year": int, "department": int, "quota": float, "waitlist": float, "last_reached": float})
# Departments that were renamed, split or merged.
LINKS = FrameSchema({"earlier": int, "later": int})


@dataclass(frozen=True)
class Market:
    """Choice lists with their departments and quotas: frames of CHOICES, DEPARTMENTS, QUOTAS and LINKS."""

    choices: pd.DataFrame
    departments: pd.DataFrame
    quotas: pd.DataFrame
    links: pd.DataFrame

    @classmethod
    def of(
        cls, choices: pd.DataFrame, departments: pd.DataFrame, quotas: pd.DataFrame, links: pd.DataFrame
    ) -> "Market":
        """From frames that have at least the stated columns."""
        return cls(
            CHOICES.conform(choices), DEPARTMENTS.conform(departments), QUOTAS.conform(quotas), LINKS.conform(links)
        )

    @cached_property
    def department_rows(self) -> np.ndarray:
        """For each choice, its department's position in `departments`."""
        return self.departments.index.get_indexer(self.choices["department"])

    def trait(self, name: str) -> np.ndarray:
        """A department column, with a value for each choice."""
        return self.departments[name].to_numpy()[self.department_rows]

    def codes(self, name: str) -> np.ndarray:
        """A department column as integers for each choice, -1 where it is unknown."""
        return encode(self.departments[name])[self.department_rows]

    def own(self) -> pd.DataFrame:
        """The applications to our own departments."""
        return self.choices[self.trait("ours")]

    def complete_years(self) -> list[int]:
        """The years in which some of our offers are known to have been taken and some declined."""
        own = self.own()
        outcomes = own[own["offered"] == 1].groupby("year")["enrolled"].nunique()
        return [int(year) for year in outcomes.index[outcomes == 2]]

    def of_years(self, years: list[int]) -> "Market":
        return replace(self, choices=self.choices[self.choices["year"].isin(years)].reset_index(drop=True))

    def before_outcomes(self, year: int) -> "Market":
        """What could be known when `year` was scored: no later year, and none of that year's outcomes."""
        choices = self.choices[self.choices["year"] <= year].reset_index(drop=True)
        choices.loc[choices["year"] == year, ["offered", "enrolled"]] = np.nan
        quotas = self.quotas[self.quotas["year"] <= year].reset_index(drop=True)
        quotas.loc[quotas["year"] == year, "last_reached"] = np.nan
        return replace(self, choices=choices, quotas=quotas)

    def histories(self, year: int, rows: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
        """Each department of `year` with its `rows`, and its ancestors' for the years in which it has none."""
        positions_of, years = rows.groupby("department").indices, rows["year"].to_numpy()
        for department in np.unique(rows["department"][years == year]).tolist():
            positions = positions_of[department]
            if ancestral := [i for other in ancestors(self.links, department) for i in positions_of.get(other, ())]:
                inherited = np.array(ancestral)[~np.isin(years[ancestral], years[positions])]
                positions = np.union1d(positions, inherited)
            yield department, rows.iloc[positions]


def ancestors(links: pd.DataFrame, department: int) -> list[int]:
    """Every department whose history carries over to this one."""
    earlier, later = links["earlier"].to_numpy(), links["later"].to_numpy()
    family = [department]
    for member in family:  # grows as we go
        family += [parent for parent in earlier[later == member].tolist() if parent not in family]
    return family[1:]


def encode(values: pd.Series) -> np.ndarray:
    """Values as integers in sorted order, with -1 for empty text."""
    return pd.factorize(values.where(values != ""), sort=True)[0]


def on_list(decision: np.ndarray) -> np.ndarray:
    """Who was accepted or wait-listed."""
    return (decision == ACCEPTED) | (decision == WAITLISTED)


def settled_offers(offered: np.ndarray | pd.Series, enrolled: np.ndarray | pd.Series) -> np.ndarray:
    """Who was offered a seat and is known to have taken or declined it."""
    return np.asarray((offered == 1) & ~np.isnan(enrolled))


def with_implied_outcomes(market: Market) -> Market:
    """Fill the unknown `offered` and `enrolled` cells that follow from the known ones.

    Our wait list got as far as `last_reached`, else its last enrolled position. A rival's got at least as far as
    the last placement that we can see; past that it stays unknown.
    """
    choices = market.choices
    ours, decision, position = market.trait("ours"), choices["decision"], choices["position"]
    waiting, rejected = decision == WAITLISTED, decision == REJECTED

    placed_somewhere = (choices["enrolled"] == 1).groupby(choices["applicant"]).transform("any")
    enrolled = choices["enrolled"].mask(choices["enrolled"].isna() & (placed_somewhere | rejected), 0.0)

    wait_list = choices.groupby(["year", "department", "pool"], sort=False).ngroup()
    last_placed = position.where(waiting & (enrolled == 1)).groupby(wait_list).transform("max")
    last_reached = choices[["year", "department"]].merge(market.quotas, how="left")["last_reached"].to_numpy()
    depth = pd.Series(last_reached, index=choices.index).where(choices["pool"] == REGULAR_POOL).fillna(last_placed)
    has_outcomes = (choices["enrolled"].notna() & ~rejected).groupby(wait_list).transform("any") | depth.notna()

    # Without our decisions we would see only the offers that were taken, and learn that everybody comes.
    taken = (enrolled == 1) & ((decision != UNDECIDED) | ~ours)
    was_offered = taken | (decision == ACCEPTED) | (waiting & (position <= depth))
    beyond_depth = waiting & ours & has_outcomes & (position > depth.fillna(0))
    was_not_offered = rejected | (decision == WITHDRAWN) | beyond_depth
    implied = pd.Series(np.select([was_offered, was_not_offered], [1.0, 0.0], np.nan), index=choices.index)
    return replace(market, choices=choices.assign(offered=choices["offered"].fillna(implied), enrolled=enrolled))
