"""What is said about an applicant as a whole: where they were placed, their grades, and steps that come with no department."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from admissions.catalogue.names import school_key
from admissions.imports.messages import Problem
from admissions.imports.understand import records, steps
from admissions.imports.understand.cells import BLANK, tidy
from admissions.imports.understand.columns import Columns
from admissions.imports.understand.lists import ListReader
from admissions.imports.understand.people import read_person
from admissions.imports.understand.tables import Table, spread_fields
from admissions.models.steps import AFTER_PLACEMENT

NOWHERE = re.compile(
    r"無|沒有|未獲?分發|未錄取|無錄取|落榜?|放棄|沒有選擇志願|未選填(?:志願)?|未登記(?:志願)?|nowhere|not placed|unplaced",
    re.IGNORECASE,
)


class Placement(NamedTuple):
    placed: bool
    institution: str | None = None
    department: str | None = None


def read_placements(table: Table, applicants: Columns, reader: ListReader, step_columns: Iterable[str]) -> pd.DataFrame:
    """With the steps in those columns. The table need not have a column of placements."""
    found = np.full(table.row_count, None)
    if "placement" in table:
        found = table.read_cells(_placement_cells(table), steps.unless_a_step(lambda cell: _placement(cell, reader)))
    with_statuses = ["placement"] if "department" in table else ["placement", "decision"]
    their_steps = dict.fromkeys(steps.STEPS, np.full(table.row_count, None)) | steps.read_steps(
        table, step_columns, with_statuses
    )
    has_a_seat = np.logical_or.reduce([their_steps[step] == 1 for step in AFTER_PLACEMENT])
    means_nowhere = pd.isna(found) & ~has_a_seat & ("placement" in table)
    placements = spread_fields(found, Placement._fields) | read_person(table)
    return records.PLACEMENTS.conform(
        table.records(
            **applicants, **placements, **their_steps, code=np.full(table.row_count, None), means_nowhere=means_nowhere
        )
    )


def _placement_cells(table: Table) -> np.ndarray:
    """Where the school has a column of its own, it is joined to the department as if they shared a cell."""
    departments = table.columns["placement"][0]
    if "placement_school" not in table:
        return departments
    schools = table.columns["placement_school"][0]
    return np.array(list(map(_in_one_cell, schools, departments, strict=True)), dtype=object)


def _in_one_cell(school: str, department: str) -> str:
    """The department's cell may repeat the school, or the word for nowhere."""
    if NOWHERE.fullmatch(tidy(school)) and NOWHERE.fullmatch(tidy(department)):
        return department
    if school_key(school) and school_key(department).startswith(school_key(school)):
        return department
    return "\n".join(cell for cell in (school, department) if not BLANK.fullmatch(tidy(cell)))


def _placement(cell: str, reader: ListReader) -> Placement | None:
    if NOWHERE.fullmatch(tidy(cell)):
        return Placement(placed=False)
    named = reader.choices(cell)
    if not named:
        return None
    if len(named) > 1:
        raise Problem("no_school")
    return Placement(placed=True, institution=named[0].institution, department=named[0].department)


def drop_years_not_placed_yet(placements: pd.DataFrame) -> pd.DataFrame:
    """Of one file's records. An empty placement means nowhere, but not in a year for which the file has only those."""
    is_answered = placements["placed"].notna()
    year_has_answers = is_answered.groupby(placements["year"], dropna=False).transform("any")
    is_only_empty = placements["means_nowhere"] & placements[[*steps.STEPS, "high_school", "grades"]].isna().all(axis=1)
    placements = placements.assign(means_nowhere=placements["means_nowhere"] & year_has_answers)
    return placements[year_has_answers | ~is_only_empty | placements["problem"].notna()]
