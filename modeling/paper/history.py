"""One department's applications over the years that the method reads: the piece that a worker is given."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.market import ACCEPTED, UNDECIDED, settled_offers
from modeling.pieces import NamedArrays
from modeling.ranker import Task
from modeling.settings import Settings

# What a system predicts: that the decision was "accepted", or that the applicant enrolled here.
TARGETS = ("AC", "EN")


@dataclass(frozen=True)
class History(NamedArrays):
    """A department's applications, with its ancestors' for the years in which it has none. Unknown numbers are NaN."""

    feature_names: np.ndarray
    location_names: np.ndarray  # empty if the systems with location are left out
    years_on_file: np.ndarray  # the years in which any of our departments has applications
    quota: np.ndarray  # one number: how many applicants of the criteria year are predicted to come
    # The rest has a row for each application.
    year: np.ndarray
    applicant: np.ndarray
    features: np.ndarray  # a column for each of `feature_names`
    location: np.ndarray  # a position in `location_names`, or -1
    decision: np.ndarray
    offered: np.ndarray
    enrolled: np.ndarray

    @classmethod
    def of(
        cls,
        applications: pd.DataFrame,
        features: pd.DataFrame,
        location_names: list[str],
        years_on_file: list[int],
        quota: float = np.nan,
    ) -> History:
        """From rows of a market's choices, and from `list_features`."""
        applicant = applications["applicant"].to_numpy()
        return cls(
            feature_names=np.array(list(features.columns)),
            location_names=np.array(location_names, dtype=str),
            years_on_file=np.array(years_on_file),
            quota=np.array(quota),
            year=applications["year"].to_numpy(),
            applicant=applicant,
            features=features.to_numpy()[features.index.get_indexer(applicant)],
            location=pd.Index(location_names).get_indexer(applications["location"]),
            decision=applications["decision"].to_numpy(),
            offered=applications["offered"].to_numpy(),
            enrolled=applications["enrolled"].to_numpy(),
        )

    def of_year(self, year: int) -> History:
        rows = self.year == year
        return replace(
            self,
            year=self.year[rows],
            applicant=self.applicant[rows],
            features=self.features[rows],
            location=self.location[rows],
            decision=self.decision[rows],
            offered=self.offered[rows],
            enrolled=self.enrolled[rows],
        )

    @cached_property
    def table(self) -> np.ndarray:
        """Every column that a system may use: the features, then a 0/1 column for each location."""
        at_location = self.location[:, None] == np.arange(len(self.location_names))
        return np.hstack([self.features, at_location])

    @cached_property
    def column_names(self) -> list[str]:
        """Those of `table`."""
        return self.feature_names.tolist() + [f"location:{name}" for name in self.location_names]

    @property
    def is_settled_offer(self) -> np.ndarray:
        return settled_offers(self.offered, self.enrolled)

    def outcome(self, target: str) -> np.ndarray:
        """For each application 1 or 0, or NaN where it is not known."""
        if target == "EN":
            return self.enrolled
        return np.where(self.decision == UNDECIDED, np.nan, self.decision == ACCEPTED)


def department_histories(task: Task) -> Iterator[tuple[int, History]]:
    """Each of our departments that has applicants in the scored year, by id."""
    criteria_year = task.year - task.settings.criteria_lag
    modelling_years = [task.year - lag for lag in task.settings.modelling_lags]
    own = task.market.own()
    own = own[own["year"].isin([task.year, criteria_year, *modelling_years])]

    scored_year_has_locations = (own.loc[own["year"] == task.year, "location"] != "").any()
    location_names = known_locations(own) if scored_year_has_locations else []
    years_on_file = own["year"].unique().tolist()
    quotas = _quotas(task.market.quotas, criteria_year, task.settings)
    features = task.list_features()

    for department, applications in task.market.histories(task.year, own):
        # In the criteria year the department may still have been several, whose quotas add up.
        in_criteria_year = applications["year"].to_numpy() == criteria_year
        predecessors = np.unique(applications["department"].to_numpy()[in_criteria_year])
        quota = sum(quotas.get(predecessor, np.nan) for predecessor in predecessors)
        yield department, History.of(applications, features, location_names, years_on_file, quota)


def known_locations(applications: pd.DataFrame) -> list[str]:
    return sorted(set(applications["location"].unique()) - {""})


def _quotas(quotas: pd.DataFrame, year: int, settings: Settings) -> dict[int, float]:
    """By department, how many of the applicants of `year` are predicted to come."""
    of_year = quotas[quotas["year"] == year].set_index("department")
    seats = of_year["quota"]
    if settings.quota_with_waitlist:
        seats = seats + of_year["waitlist"].fillna(0)
    return (settings.quota_factor * seats).to_dict()
