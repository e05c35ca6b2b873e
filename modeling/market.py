"""Several years of choice lists: the one input that every ranking method reads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
import pandas as pd

DECISIONS = ("accepted", "waitlisted", "rejected", "withdrawn")
UNDECIDED, ACCEPTED, WAITLISTED, REJECTED, WITHDRAWN = range(5)
TRAITS = ("college", "domain", "subdomain", "city", "sector", "kind")


class Stage(IntEnum):
    """How much of the year's decisions a department's numbers could use."""

    LISTS = 0
    OURS = 1
    EVERYBODY = 2


@dataclass(frozen=True)
class Market:
    """Choice lists with their departments and quotas.

    choices: a row per choice, each list's together: `year`, `applicant` (an id unique over all years),
        `department`, `location` (text), `decision` (a code above), `position`, `pool` (0 for regular seats),
        `offered`, `enrolled`. Unknown numbers are NaN and unknown text is empty.
    departments: indexed by id: `institution`, `ours`, `name`, `subject` (the name without track or ending), the TRAITS,
        and `lineage`, which departments share when one continues the other.
    quotas: `year`, `department`, `quota`, `waitlist`, `last_reached`.
    links: `earlier`, `later`, for departments that were renamed, split or merged.
    """

    choices: pd.DataFrame
    departments: pd.DataFrame
    quotas: pd.DataFrame
    links: pd.DataFrame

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

    def ancestors(self, department: int) -> list[int]:
        """Every department whose history carries over to this one."""
        found = [department]
        for current in found:
            found += [int(e) for e in self.links["earlier"][self.links["later"] == current] if e not in found]
        return found[1:]

    def histories(self, year: int, rows: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
        """Each department of `year` with its rows, and its ancestors' for the years in which it has none."""
        positions, years = rows.groupby("department").indices, rows["year"].to_numpy()
        for department in np.unique(rows["department"][years == year]).tolist():
            found = positions[department]
            inherited = [i for a in self.ancestors(department) for i in positions.get(a, ())]
            if inherited:
                found = np.union1d(found, np.array(inherited)[~np.isin(years[inherited], years[found])])
            yield department, rows.iloc[found]


def encode(values: pd.Series) -> np.ndarray:
    """Values as integers in sorted order, with -1 for empty text."""
    return pd.factorize(values.where(values != ""), sort=True)[0]


def on_list(decision: np.ndarray) -> np.ndarray:
    """Who was accepted or wait-listed."""
    return (decision == ACCEPTED) | (decision == WAITLISTED)


def with_implied_outcomes(market: Market) -> Market:
    """Fill the unknown `offered` and `enrolled` cells that follow from the known ones.

    Our wait list got as far as `last_reached`, else its last enrolled position. A rival's got at least as far as
    the last placement that we can see; past that it stays unknown.
    """
    choices = market.choices
    ours, decision, position = market.trait("ours"), choices["decision"], choices["position"]
    placed = (choices["enrolled"] == 1).groupby(choices["applicant"]).transform("any")
    enrolled = choices["enrolled"].mask(choices["enrolled"].isna() & (placed | (decision == REJECTED)), 0.0)

    lists = [choices["year"], choices["department"], choices["pool"]]
    waiting = decision == WAITLISTED
    seen = position.where(waiting & (enrolled == 1)).groupby(lists).transform("max")
    stated = choices[["year", "department"]].merge(market.quotas, how="left")["last_reached"].to_numpy()
    reach = pd.Series(stated, index=choices.index).where(choices["pool"] == 0).fillna(seen)
    settled = (choices["enrolled"].notna() & (decision != REJECTED)).groupby(lists).transform("any") | reach.notna()

    # Without our decisions we would see only the offers that were taken, and learn that everybody comes.
    taken = (enrolled == 1) & ((decision != UNDECIDED) | ~ours)
    implied = np.select(
        [
            taken | (decision == ACCEPTED) | (waiting & (position <= reach)),
            decision.isin([REJECTED, WITHDRAWN]) | (waiting & ours & settled & (position > reach.fillna(0))),
        ],
        [1.0, 0.0],
        np.nan,
    )
    offered = choices["offered"].fillna(pd.Series(implied, index=choices.index))
    return replace(market, choices=choices.assign(offered=offered, enrolled=enrolled))
