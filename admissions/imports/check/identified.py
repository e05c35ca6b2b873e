"""Records whose departments have ids. The names stay beside them, as they were written."""

from dataclasses import dataclass, replace

import pandas as pd

from admissions.imports.check.directory import Directory
from admissions.imports.understand import records
from admissions.imports.understand.records import Records

# `schoolless` marks a department that came with no school, and was taken for one of ours.
IDENTITY: dict[str, type] = {"department_id": int, "schoolless": bool}
CHOICES = records.CHOICES.extended(**IDENTITY)
PLACEMENTS = records.PLACEMENTS.extended(**IDENTITY)
QUOTAS = records.QUOTAS.extended(**IDENTITY)
PROGRAMMES = records.PROGRAMMES.extended(**IDENTITY)


@dataclass(frozen=True)
class YearRecords:
    """One year's records. Each frame has the columns of the schema with its name."""

    choices: pd.DataFrame
    placements: pd.DataFrame
    quotas: pd.DataFrame

    def about_applicants(self, columns: list[str]) -> pd.DataFrame:
        """Those columns of the choices and the placements together."""
        return pd.concat([self.choices[columns], self.placements[columns]])

    def without_applicants(self, numbers: set[str]) -> YearRecords:
        return replace(
            self,
            choices=self.choices[~self.choices["number"].isin(numbers)],
            placements=self.placements[~self.placements["number"].isin(numbers)],
        )


@dataclass(frozen=True)
class IdentifiedRecords(Records):
    """A whole upload's records, with the columns of this module's schemas."""

    def of_year(self, year: int) -> YearRecords:
        return YearRecords(
            choices=self.choices[self.choices["year"] == year],
            placements=self.placements[self.placements["year"] == year],
            quotas=self.quotas[self.quotas["year"] == year],
        )


def identify_departments(upload: Records, directory: Directory) -> IdentifiedRecords:
    """Programmes go first: a new department keeps the spelling in which it is first met, and a catalogue's is best."""
    return IdentifiedRecords(
        programmes=PROGRAMMES.conform(directory.identify(upload.programmes)),
        choices=CHOICES.conform(directory.identify(upload.choices)),
        placements=PLACEMENTS.conform(directory.identify(upload.placements)),
        quotas=QUOTAS.conform(directory.identify(upload.quotas)),
    )
