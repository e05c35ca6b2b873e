"""A sheet's recognised columns, and reading them while noting which rows cannot be read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from admissions.imports.message_log import Origin
from admissions.imports.messages import Problem
from admissions.imports.read.sheets import Row

# Gives a cell's value, or raises Problem.
CellReader = Callable[[str], object]


@dataclass
class Table:
    """The data rows of one sheet. Every array has an item for each of them.

    A sheet with a row for each applicant repeats some columns for each choice, so `columns` gives a list of arrays for
    each of our columns. A place in that list is called a slot.
    """

    origin: Origin
    headers: list[str]
    indexes_of: dict[str, list[int]]  # of the headers that mean each of our columns
    columns: dict[str, list[np.ndarray]]
    unheaded: dict[int, np.ndarray]  # the cells to the right of the last header, by their index
    unused: dict[int, np.ndarray]  # the other columns in which a word for a step may stand, likewise
    row_numbers: np.ndarray
    ignored_row_numbers: list[int]  # of totals and notes
    hidden_row_numbers: list[int]
    first_rows: list[Row]
    from_sheet_name: dict[str, str] = field(default_factory=dict)  # by column
    problems: np.ndarray = field(init=False)  # the code of the first problem in each row, or None
    problem_values: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        self.problems = np.full(self.row_count, None)
        self.problem_values = np.full(self.row_count, "", dtype=object)

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    @cached_property
    def column_at(self) -> dict[int, str]:
        """Our name for each recognised header, by its index."""
        return {index: column for column, indexes in self.indexes_of.items() for index in indexes}

    def take(self, rows: np.ndarray) -> None:
        """Keep these rows, which may repeat."""
        self.columns = {column: [cells[rows] for cells in slots] for column, slots in self.columns.items()}
        self.unheaded = {index: cells[rows] for index, cells in self.unheaded.items()}
        self.unused = {index: cells[rows] for index, cells in self.unused.items()}
        self.row_numbers, self.problems = self.row_numbers[rows], self.problems[rows]
        self.problem_values = self.problem_values[rows]

    @property
    def row_count(self) -> int:
        return len(self.row_numbers)

    def slot_count(self, column: str) -> int:
        return len(self.columns.get(column, ()))

    def read_column(self, column: str, read: CellReader, slot: int = 0) -> np.ndarray:
        """All None if the sheet does not have the column."""
        if column not in self:
            return np.full(self.row_count, None)
        return self.read_cells(self.columns[column][slot], read)

    def read_cells(self, cells: np.ndarray, read: CellReader) -> np.ndarray:
        """A cell that cannot be read gives None, and marks its row. Equal cells are read once, for speed."""
        which, distinct_cells = pd.factorize(cells)
        values = np.full(len(distinct_cells), None)
        problems = np.full(len(distinct_cells), None)
        for index, cell in enumerate(distinct_cells):
            try:
                values[index] = read(cell)
            except Problem as problem:
                problems[index] = problem.code
        if problems.any():
            self.mark(pd.notna(problems)[which], problems[which], cells)
        return values[which]

    def mark(self, wrong: np.ndarray, code: str | np.ndarray, quoted: str | np.ndarray = "") -> None:
        """Give a problem to the rows that are `wrong`, unless they have one already."""
        if wrong.any():
            first_problem = wrong & pd.isna(self.problems)
            self.problems = np.where(first_problem, code, self.problems)
            self.problem_values = np.where(first_problem, quoted, self.problem_values)

    def mark_extra_cells(self) -> None:
        """Cells past the last header usually mean that a comma in a name has shifted the row."""
        for cells in self.unheaded.values():
            self.mark(where_true(cells, str.strip), "extra_cells", cells)

    def records(self, **columns: np.ndarray) -> pd.DataFrame:
        """These columns, with each row's origin and the problems marked so far."""
        columns |= {
            "origin_id": np.full(self.row_count, self.origin.id),
            "row": self.row_numbers,
            "problem": self.problems,
            "problem_value": self.problem_values,
        }
        # With its type stated, a column of text is not converted to pandas' string type and back.
        return pd.DataFrame({name: pd.Series(values, dtype=values.dtype) for name, values in columns.items()})


def where_true(cells: np.ndarray, test: Callable[[str], object]) -> np.ndarray:
    """Which cells pass a test. Equal cells are tested once."""
    which, distinct_cells = pd.factorize(cells)
    return np.array([bool(test(cell)) for cell in distinct_cells], dtype=bool)[which]


def mapped(cells: np.ndarray, replacements: Mapping[str, str]) -> np.ndarray:
    which, distinct_cells = pd.factorize(cells)
    return np.array([replacements.get(cell, cell) for cell in distinct_cells], dtype=object)[which]


def spread_fields(values: np.ndarray, fields: Sequence[str]) -> dict[str, np.ndarray]:
    """An array of named tuples as an array for each field. A None among them gives None in every field."""
    which, distinct_values = pd.factorize(values)
    columns = {}
    for name in fields:
        # `factorize` numbers None as -1, which picks the None at the end.
        distinct_fields = np.array([*(getattr(value, name) for value in distinct_values), None], dtype=object)
        columns[name] = distinct_fields[which]
    return columns


def has_a_row_for_each_application(indexes_by_column: Mapping[str, list[int]]) -> bool:
    """Or for each applicant, but not several choices side by side."""
    return "applicant" in indexes_by_column and len(indexes_by_column.get("department", ())) <= 1


def holds_scores(indexes_by_column: Mapping[str, list[int]]) -> bool:
    """Or ranks."""
    has_merit = any(column in indexes_by_column for column in ("total", "rank", "position"))
    return has_merit and has_a_row_for_each_application(indexes_by_column)
