"""What every format is read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from admissions.imports import limits

# Stands in a cell whose formula was saved without its result.
UNSAVED_FORMULA = "#FORMULA?"


class Row(Struct, frozen=True, gc=False):
    """`row_number` counts from 1, as a spreadsheet shows it. A file has very many, and a Struct is cheap to make."""

    row_number: int
    cells: list[str]
    hidden: bool = False
    continued: tuple[int, ...] = ()  # the columns whose cell is merged with the one above

    def is_blank(self) -> bool:
        return not "".join(self.cells).strip()


@dataclass(frozen=True)
class Sheet:
    """A text file is one sheet with no name. `rows` are streamed: read them once, and before the next sheet."""

    name: str
    rows: Iterator[Row]
    hidden: bool = False


class Merge(NamedTuple):
    """Cells that are merged downward. Rows count from 1, and `column` from 0."""

    first_row: int
    last_row: int
    column: int


class MergedCells:
    """Gives each row the value of the merged cells that it lies in. Rows must come in order."""

    def __init__(self, merges: Iterable[Merge] = ()) -> None:
        self._starting: dict[int, list[Merge]] = {}
        self._open: dict[int, tuple[int, str]] = {}  # by column: the last row, and the value
        for merge in merges:
            self.add(merge)

    def add(self, merge: Merge) -> None:
        if merge.last_row > merge.first_row and merge.column < limits.COLUMNS:
            self._starting.setdefault(merge.first_row, []).append(merge)

    def row(self, row_number: int, cells: list[str], hidden: bool) -> Row:
        continued = tuple(column for column, (last_row, _value) in self._open.items() if last_row >= row_number)
        for merge in self._starting.pop(row_number, ()):
            self._open[merge.column] = merge.last_row, cells[merge.column] if merge.column < len(cells) else ""
        self._open = {column: merged for column, merged in self._open.items() if merged[0] >= row_number}
        if not self._open or not any(cells):
            return Row(row_number, cells, hidden)
        filled = cells + [""] * (max(self._open) + 1 - len(cells))
        for column, (_last_row, value) in self._open.items():
            filled[column] = value
        return Row(row_number, filled, hidden, continued)
