"""The columns that several kinds of table share: the year, the applicant, and the school with its department."""

import numpy as np
import pandas as pd

from admissions.imports.understand import cells
from admissions.imports.understand.tables import Table

# Arrays with an item for each row of a table, by the name that they have in its records.
Columns = dict[str, np.ndarray]


def read_years(table: Table, year: int | None) -> np.ndarray:
    """`year` is for a table with no column of years."""
    if "year" in table:
        return table.read_column("year", cells.year)
    return np.full(table.row_count, year)


def read_applicants(table: Table, year: int | None) -> Columns:
    return {
        "year": read_years(table, year),
        "number": table.read_column("applicant", cells.exam_number),
        "name": table.read_column("name", cells.text),
        "location": table.read_column("location", cells.text),
    }


def read_department_names(table: Table, slot: int = 0, may_be_unused: bool = False) -> Columns:
    """Marks the rows that lack either name. A slot that `may_be_unused` may lack both."""
    names = {column: table.read_column(column, cells.text, slot) for column in ("institution", "department")}
    missing = [pd.isna(values) for column, values in names.items() if column in table]
    incomplete = np.logical_or.reduce(missing)
    if may_be_unused:
        incomplete &= ~np.logical_and.reduce(missing)
    table.mark(incomplete, "no_department")
    return names


def first_known(preferred: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    return np.where(pd.isna(preferred), otherwise, preferred)
