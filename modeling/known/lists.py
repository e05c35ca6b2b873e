"""Our applications, grouped by the list that each stands on."""

import numpy as np
import pandas as pd

from modeling.market import ACCEPTED, NEARLY_ALL, UNDECIDED, WAITLISTED

LIST = ["year", "department", "pool"]


class Lists:
    """`keys`, `quota` and `last_reached` have a row for each list, and the other attributes one for each application."""

    def __init__(self, applications: pd.DataFrame, quotas: pd.DataFrame) -> None:
        self.applications = applications
        grouped = applications.groupby(LIST)
        self.list_of = grouped.ngroup().to_numpy()
        self.keys = grouped.size().index.to_frame(index=False)
        on_file = self.keys.merge(quotas, how="left")
        self.quota, self.last_reached = on_file["quota"].to_numpy(), on_file["last_reached"].to_numpy()

        self.decision = applications["decision"].to_numpy()
        self.is_decided = self.decision != UNDECIDED
        self.is_accepted = self.decision == ACCEPTED
        self.is_waiting = self.decision == WAITLISTED

    def column(self, name: str) -> np.ndarray:
        return self.applications[name].to_numpy()

    def count(self, is_counted: np.ndarray) -> np.ndarray:
        """For each list."""
        return np.bincount(self.list_of[is_counted], minlength=len(self.keys))

    def highest(self, values: np.ndarray, among: np.ndarray) -> np.ndarray:
        """For each list, the highest known value among those applications, or 0."""
        highest = np.zeros(len(self.keys))
        np.fmax.at(highest, self.list_of[among], values[among])
        return highest

    def nearly_all(self, holds: np.ndarray, among: np.ndarray) -> np.ndarray:
        """For each list, whether it holds for nearly all of those applications, as it does if there are none."""
        return self.count(holds & among) >= NEARLY_ALL * self.count(among)

    def sum_over_year(self, values: np.ndarray) -> np.ndarray:
        """For each list, the sum of the values of its year's lists."""
        return pd.Series(values).groupby(self.keys["year"]).transform("sum").to_numpy()
