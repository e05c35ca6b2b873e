"""Several years of choice lists: the one input that every ranking method reads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.frames import FrameSchema

DECISIONS = ("accepted", "waitlisted", "rejected", "withdrawn")
UNDECIDED, ACCEPTED, WAITLISTED, REJECTED, WITHDRAWN = range(5)
DECISION_CODES = {name: code for code, name in enumerate(("", *DECISIONS))}
# Of somebody who stands on two of a department's lists, the entry that counts has the first of these. "" is undecided.
DECISIONS_BEST_FIRST = ("accepted", "waitlisted", "", "rejected", "withdrawn")
TRAITS = ("college", "domain", "subdomain", "city", "sector", "kind")
REGULAR_POOL = 0
COMMON_GRADE = 0.25  # of a year's applicants; not everybody sits every subject
MAJORITY = 0.5
NEARLY_ALL = 0.95  # of a list's records, for it to count as whole
MOST_ESTIMATED = 0.25  # of a year's offers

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
        "attended": float,  # 0 also for those who have not paid, until more is known
        "is_absent": bool,  # for certain
        "offered": float,
        "enrolled": float,
        "is_estimated": bool,  # its list's offers are: fit to learn from at a pinch, but not to judge by
    }
)
# The same as the office recorded them, before `known.what_is_known`: a row for each list that somebody stands on.
# Whoever `has_had_seat` gave it up or registered.
RECORDED = CHOICES.extended(total=float, has_had_seat=bool)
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
QUOTAS = FrameSchema(
    {"year": int, "department": int, "pool": int, "quota": float, "waitlist": float, "last_reached": float}
)
# Departments that were renamed, split or merged.
LINKS = FrameSchema({"earlier": int, "later": int})
# `id` is NaN unless one of our applicants chose it. `last_depth` is the last position placed in the year before.
COUNTRY_DEPARTMENTS = FrameSchema(
    {
        "id": float,
        "ours": bool,
        "school": str,
        "name": str,
        "subject": str,
        "is_public": bool,
        "quota": float,
        "last_depth": float,
    }
)


@dataclass(frozen=True)
class Country:
    """What is public before one year's placement: COUNTRY_DEPARTMENTS, and each choice of those who did not apply to us."""

    departments: pd.DataFrame
    person: np.ndarray
    department: np.ndarray  # a row of `departments`


@dataclass(frozen=True)
class Market:
    """Choice lists with their departments and quotas: frames of CHOICES or RECORDED, DEPARTMENTS, QUOTAS and LINKS."""

    choices: pd.DataFrame
    departments: pd.DataFrame
    quotas: pd.DataFrame
    links: pd.DataFrame
    countries: Mapping[int, Country] = field(default_factory=dict)  # by year
    grades: pd.DataFrame = field(default_factory=pd.DataFrame)  # by applicant, with a column for each subject

    @classmethod
    def of(cls, choices: pd.DataFrame, departments: pd.DataFrame, quotas: pd.DataFrame, links: pd.DataFrame) -> Market:
        """A record, from frames that have at least the stated columns."""
        return cls(
            RECORDED.conform(choices.assign(is_estimated=False)),
            DEPARTMENTS.conform(departments),
            QUOTAS.conform(quotas),
            LINKS.conform(links),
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
        """The years to learn from: those in which some of our offers are known to have been taken and some declined.

        A year with many estimated offers is used only if there is no better one.
        """
        own = self.own()
        by_year = own[own["offered"] == 1].groupby("year")
        years = [int(year) for year, outcomes in by_year["enrolled"].nunique().items() if outcomes == 2]
        share_estimated = by_year["is_estimated"].mean()
        return [year for year in years if share_estimated[year] <= MOST_ESTIMATED] or years

    def usable_grades(self, year: int) -> pd.DataFrame:
        """Of the subjects that many have both in `year` and in a year to learn from."""
        if not len(self.grades):
            return pd.DataFrame()
        people = self.choices[["applicant", "year"]].drop_duplicates("applicant")
        has_grade = self.grades.reindex(people["applicant"]).notna()
        is_common = has_grade.groupby(people["year"].to_numpy()).mean() >= COMMON_GRADE
        return self.grades.loc[:, is_common.loc[year] & is_common.loc[self.complete_years()].any()]

    def of_years(self, years: list[int]) -> Market:
        return replace(self, choices=self.choices[self.choices["year"].isin(years)].reset_index(drop=True))

    def before_outcomes(self, year: int) -> Market:
        """What could be known when `year` was scored: no later year, and none of that year's outcomes."""
        choices = self.choices[self.choices["year"] <= year].reset_index(drop=True)
        choices.loc[choices["year"] == year, ["offered", "enrolled"]] = np.nan
        choices.loc[choices["year"] == year, "is_estimated"] = False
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


def descendants(links: pd.DataFrame, department: int) -> list[int]:
    return ancestors(links.rename(columns={"earlier": "later", "later": "earlier"}), department)


def encode(values: pd.Series) -> np.ndarray:
    """Values as integers in sorted order, with -1 for empty text."""
    return pd.factorize(values.where(values != ""), sort=True)[0]


def on_list(decision: np.ndarray) -> np.ndarray:
    """Who was accepted or wait-listed."""
    return (decision == ACCEPTED) | (decision == WAITLISTED)


def settled_offers(offered: np.ndarray | pd.Series, enrolled: np.ndarray | pd.Series) -> np.ndarray:
    """Who was offered a seat and is known to have taken or declined it."""
    return np.asarray((offered == 1) & ~np.isnan(enrolled))
