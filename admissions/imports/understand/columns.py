"""The columns that several kinds of table share: the year, the applicant, and the school with its department."""

import numpy as np
import pandas as pd

from admissions.imports.understand import cells
from admissions.imports.understand.tables import Table, where_true
from modeling.market import MAJORITY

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
        "number": _read_numbers(table),
        "name": table.read_column("name", cells.personal_text),
        "location": table.read_column("location", cells.personal_text),
    }


def _read_numbers(table: Table) -> np.ndarray:
    """Among exam numbers with digits, a word is none."""
    numbers = table.read_column("applicant", cells.exam_number)
    is_word = where_true(table.columns["applicant"][0], str.isalpha)
    if is_word.mean() < MAJORITY:
        table.mark(is_word, "bad_number", table.columns["applicant"][0])
    return numbers


def read_department_names(table: Table, slot: int = 0, may_be_unused: bool = False) -> Columns:
    """Marks the rows that lack either name. A slot that `may_be_unused` may lack both, and a code does for both."""
    names = {column: table.read_column(column, cells.text, slot) for column in ("institution", "department")}
    missing = [pd.isna(values) for column, values in names.items() if column in table]
    names["code"] = table.read_column("code", cells.department_code, slot)
    incomplete = np.logical_or.reduce(missing) & pd.isna(names["code"])
    if may_be_unused:
        incomplete &= ~np.logical_and.reduce(missing)
    table.mark(incomplete, "no_department")
    return names


def first_known(preferred: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    return np.where(pd.isna(preferred), otherwise, preferred)
