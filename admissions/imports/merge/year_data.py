"""One year's data as frames, each indexed by what identifies its rows. What is not known is NaN in every column."""

from dataclasses import dataclass, replace

import pandas as pd
from django.db.models import Model

from admissions.imports.check.entries import APPLICATION
from admissions.imports.understand.records import STEP_TYPES
from admissions.models import Applicant, Choice, Quota, Spelling
from admissions.storage import bulk
from modeling.frames import FrameSchema


@dataclass(frozen=True)
class StoredTable:
    """A model as a frame. Among the columns of `schema`, the `keys` identify a row within its year."""

    model: type[Model]
    keys: list[str]
    schema: FrameSchema

    def indexed(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.schema.conform(rows).set_index(self.keys)


APPLICANTS = StoredTable(
    Applicant,
    keys=["number"],
    schema=FrameSchema(
        {
            "number": object,
            "name": object,
            "location": object,
            "high_school": object,
            "grades": object,
            "corrected": object,
        }
    ),
)
CHOICES = StoredTable(
    Choice,
    keys=["number", "department_id", "entry"],
    schema=FrameSchema(
        {
            "number": object,
            "department_id": int,
            "entry": int,  # 0, and upward for somebody on several of the department's lists; in the order of the rows' ids
            **STEP_TYPES,
            "tie_breaks": object,
            "decision": object,
            "position": float,
            "pool": object,
            "offered": float,
            "enrolled": float,
            "corrected": object,
        }
    ),
)
QUOTAS = StoredTable(
    Quota,
    keys=["department_id", "pool"],  # as a key, the regular pool is "" and not NaN
    schema=FrameSchema(
        {
            "department_id": int,
            "pool": object,
            "quota": float,
            "waitlist": float,
            "last_reached": float,
            "corrected": object,
        }
    ),
)
SPELLINGS = StoredTable(
    Spelling,
    keys=["department_id"],
    schema=FrameSchema({"department_id": int, "institution_name": object, "department_name": object}),
)


@dataclass(frozen=True)
class YearData:
    """Each frame is indexed as the table with its name says."""

    applicants: pd.DataFrame
    choices: pd.DataFrame
    quotas: pd.DataFrame
    spellings: pd.DataFrame

    def with_spellings_in_use(self) -> YearData:
        """Only those of the departments that have applicants or a quota."""
        with_quota = department_ids_of(self.quotas)[self.quotas["quota"].notna()]
        in_use = department_ids_of(self.choices).unique().union(with_quota)
        return replace(self, spellings=self.spellings[self.spellings.index.isin(in_use)])


@dataclass(frozen=True)
class RowIds:
    """The database's id of each stored row, indexed as the frames of YearData are."""

    applicants: pd.Series
    choices: pd.Series
    quotas: pd.Series
    spellings: pd.Series


@dataclass(frozen=True)
class StoredYear:
    year: int
    data: YearData
    row_ids: RowIds


def load_year(year: int) -> StoredYear:
    applicants, applicant_ids = _load_table(APPLICANTS, year)
    choices, choice_ids = _load_table(CHOICES, year, number="applicant__number")
    quotas, quota_ids = _load_table(QUOTAS, year)
    spellings, spelling_ids = _load_table(SPELLINGS, year)
    # Somebody with no choices is kept only for an old run or plan. They are no part of the year's data, but their row's
    # id is, so that they get the same row back if a file lists them again.
    applicants = applicants[numbers_of(applicants).isin(numbers_of(choices))]
    return StoredYear(
        year,
        YearData(applicants, choices, quotas, spellings),
        RowIds(applicant_ids, choice_ids, quota_ids, spelling_ids),
    )


def _load_table(table: StoredTable, year: int, **lookups: str) -> tuple[pd.DataFrame, pd.Series]:
    """The year's rows, and their ids. `lookups` are for the columns that the model does not have itself."""
    fields = {column: lookups.get(column, column) for column in ["id", *table.schema.columns] if column != "entry"}
    rows = bulk.read(table.model._default_manager.filter(year=year), **fields)
    if rows.empty:
        nothing = table.schema.empty().set_index(table.keys)
        return nothing, pd.Series(index=nothing.index, dtype=int)
    if "entry" in table.keys:
        rows["entry"] = rows.sort_values("id").groupby(APPLICATION, sort=False).cumcount()
    frame = table.indexed(rows)
    return frame.mask(frame == ""), pd.Series(rows["id"].to_numpy(), frame.index)


def numbers_of(frame: pd.DataFrame) -> pd.Index:
    """The exam number of each row of applicants or choices."""
    return frame.index.get_level_values("number")


def department_ids_of(frame: pd.DataFrame) -> pd.Index:
    """The department of each row of choices, quotas or spellings."""
    return frame.index.get_level_values("department_id")


def differing_cells(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Of two frames with the same rows and columns. Two unknown values do not differ."""
    return (first != second) & (first.notna() | second.notna())
