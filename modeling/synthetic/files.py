"""A simulated season as one university's office would have it on file."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

CHOICE_COLUMNS = ["year", "applicant", "name", "location", "institution", "department"]
MAY_COLUMNS = ["paid", "attended", "total", "decision", "position", "pool"]
SCORE_SHEET_COLUMNS = ["paid", "attended", "total", "pool"]
JUNE_COLUMNS = ["offered", "enrolled", "gave_up", "registered"]
SEEN_ONLY_AT_HOME = ["paid", "attended", "total", "gave_up", "registered"]
HIGH_SCHOOLS = ["立青禾高中", "立望海高中", "立文林高中"]
TRUTH_COLUMNS = ["year", "applicant", "institution", "department", "pool", "standing", "would"]


@dataclass(frozen=True)
class Files:
    """The three plain layouts, and what no office knows.

    `truth` has, for each choice, the applicant's `standing` in the committee's full order and whether they `would` have
    enrolled if offered the seat.
    """

    choices: pd.DataFrame
    quotas: pd.DataFrame
    programmes: pd.DataFrame
    truth: pd.DataFrame

    @classmethod
    def of(cls, entries: pd.DataFrame, quotas: pd.DataFrame, programmes: pd.DataFrame, ours: str) -> Files:
        """`entries` are the played seasons with CHOICE_COLUMNS, and `quotas` have their `year` and names."""
        is_ours = entries["institution"] == ours
        entries = entries.assign(**{name: entries[name].where(is_ours) for name in SEEN_ONLY_AT_HOME})
        entries = entries[is_ours.groupby([entries["year"], entries["applicant"]]).transform("any")]
        entries = entries.sort_values(["year", "applicant", "programme", "pool"], ignore_index=True)  # not by liking

        keys = ["year", "institution", "department", "pool"]
        waiting = entries[entries["decision"] == "waitlisted"]
        last_placed = waiting[waiting["enrolled"] == 1].groupby(keys)["position"].max().rename("last_reached")
        lengths = waiting.groupby(keys).size().rename("waitlist")
        quotas = (
            quotas.loc[quotas["institution"] == ours, [*keys, "quota"]]
            .join(lengths, on=keys)
            .join(last_placed, on=keys)
        )
        quotas = quotas.fillna({"waitlist": 0, "last_reached": 0}).astype(
            {"waitlist": "Int64", "last_reached": "Int64"}
        )
        choices = entries[CHOICE_COLUMNS + MAY_COLUMNS + JUNE_COLUMNS]
        return cls(choices, quotas.reset_index(drop=True), programmes, entries[TRUTH_COLUMNS])

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for year, choices in self.choices.groupby("year"):
            choices.to_csv(folder / f"choices_{year}.csv", index=False)
        self.quotas.to_csv(folder / "quotas.csv", index=False)
        self.programmes.to_csv(folder / "programmes.csv", index=False)

    def with_high_schools(self) -> Files:
        """Each city has a few, and an applicant's follows from their exam number."""
        school = (self.choices["applicant"].astype(int) % len(HIGH_SCHOOLS)).map(dict(enumerate(HIGH_SCHOOLS)))
        return replace(self, choices=self.choices.assign(high_school=self.choices["location"] + school))

    def until(self, year: int) -> Files:
        choices, quotas = (frame[frame["year"] <= year] for frame in (self.choices, self.quotas))
        return replace(self, choices=choices, quotas=quotas)

    def since(self, year: int) -> Files:
        choices, quotas = (frame[frame["year"] >= year] for frame in (self.choices, self.quotas))
        return replace(self, choices=choices, quotas=quotas)

    def unplaced(self) -> Files:
        """The same, with the last year as it stands in late May: everybody's decisions, and no outcomes."""
        return self._without_in_last_year(JUNE_COLUMNS, ["last_reached"])

    def undecided(self) -> Files:
        """The same, with the last year as it stands in April: lists and quotas only."""
        return self.with_scores([])

    def with_scores(self, departments: list[str], with_payments: bool = False) -> Files:
        """As in April, but for these departments of ours, whose score sheets are in. The others may know who has paid."""
        files = self._without_in_last_year(MAY_COLUMNS + JUNE_COLUMNS, ["waitlist", "last_reached"])
        choices = files.choices
        is_scored = choices["institution"].isin(self.quotas["institution"]) & choices["department"].isin(departments)
        choices.loc[is_scored, SCORE_SHEET_COLUMNS] = self.choices.loc[is_scored, SCORE_SHEET_COLUMNS]
        if with_payments:
            choices["paid"] = self.choices["paid"]
        is_second_entry = (choices["year"] == choices["year"].max()) & choices.duplicated(CHOICE_COLUMNS) & ~is_scored
        return replace(files, choices=choices[~is_second_entry])

    def _without_in_last_year(self, of_choices: list[str], of_quotas: list[str]) -> Files:
        choices, quotas = self.choices.copy(), self.quotas.copy()
        last = choices["year"].max()
        choices.loc[choices["year"] == last, of_choices] = None
        quotas.loc[quotas["year"] == last, of_quotas] = None
        return replace(self, choices=choices, quotas=quotas)
