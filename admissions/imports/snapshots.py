"""A year's data as `Undo.snapshot` stores it: compressed JSON, with a list for each column of each table.

A single value in place of a list holds for every row.
"""

import zlib

import pandas as pd
from msgspec import Struct, structs

from admissions.core import formats
from admissions.imports.merge.year_data import APPLICANTS, CHOICES, QUOTAS, SPELLINGS, StoredTable, YearData

FASTEST_COMPRESSION = 1


class ApplicantColumns(Struct, frozen=True):
    number: list[str]
    name: list[str | None]
    location: list[str | None]
    corrected: list[str | None]
    high_school: list[str | None] | None = None
    grades: list[str | None] | None = None


class ChoiceColumns(Struct, frozen=True):
    number: list[str]
    department_id: list[int]
    decision: list[str | None]
    position: list[float | None]
    pool: list[str | None]
    offered: list[float | None]
    enrolled: list[float | None]
    corrected: list[str | None]
    # Those that 0.1.0 did not have.
    entry: list[int] | int = 0
    paid: list[float | None] | None = None
    attended: list[float | None] | None = None
    total: list[float | None] | None = None
    gave_up: list[float | None] | None = None
    registered: list[float | None] | None = None
    tie_breaks: list[str | None] | None = None


class QuotaColumns(Struct, frozen=True):
    department_id: list[int]
    quota: list[float | None]
    waitlist: list[float | None]
    last_reached: list[float | None]
    corrected: list[str | None]
    pool: list[str] | str = ""


class SpellingColumns(Struct, frozen=True):
    department_id: list[int]
    institution_name: list[str | None]
    department_name: list[str | None]


class YearSnapshot(Struct, frozen=True):
    """A stored format, so it is spelled out apart from the frames that it happens to match."""

    applicants: ApplicantColumns
    choices: ChoiceColumns
    quotas: QuotaColumns
    spellings: SpellingColumns


def freeze(data: YearData) -> bytes:
    snapshot = YearSnapshot(
        applicants=ApplicantColumns(**_as_lists(data.applicants)),
        choices=ChoiceColumns(**_as_lists(data.choices)),
        quotas=QuotaColumns(**_as_lists(data.quotas)),
        spellings=SpellingColumns(**_as_lists(data.spellings)),
    )
    return zlib.compress(formats.to_stored_json(snapshot).encode(), FASTEST_COMPRESSION)


def thaw(frozen: bytes) -> YearData:
    snapshot: YearSnapshot = formats.from_stored_json(zlib.decompress(frozen).decode(), YearSnapshot)
    return YearData(
        applicants=_as_frame(snapshot.applicants, APPLICANTS),
        choices=_as_frame(snapshot.choices, CHOICES),
        quotas=_as_frame(snapshot.quotas, QUOTAS),
        spellings=_as_frame(snapshot.spellings, SPELLINGS),
    )


def _as_lists(frame: pd.DataFrame) -> dict[str, list]:
    """With None for what is unknown, since JSON has no NaN."""
    columns = frame.reset_index().items()
    return {name: values.astype(object).where(values.notna(), None).tolist() for name, values in columns}


def _as_frame(columns: Struct, table: StoredTable) -> pd.DataFrame:
    return table.indexed(pd.DataFrame(structs.asdict(columns)))
