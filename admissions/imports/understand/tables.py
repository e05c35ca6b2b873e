"""Find the table in a sheet: its header, and its data rows without titles, blanks, repeated headers and totals."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from admissions.catalogue.names import key
from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read.files import Row, Sheet
from admissions.imports.understand import cells
from admissions.imports.understand.headers import Vocabulary

TOTAL = re.compile(
    r"(?:[合總小共]\s*計|total|grand total|sum)\s*[:：]?[\s\d,人筆名]*|(?:備註|註|說明|製表\w*|資料來源|note|source)\s*[:：].*",
    re.I,
)
CHUNK = 10_000


@dataclass
class Table:
    """The recognised columns of one sheet. `problem` and `value` hold the first unreadable cell of each row."""

    source: int
    headers: list[str]
    columns: dict[str, list[np.ndarray]]
    meanings: dict[int, str]
    rows: np.ndarray
    unheaded: list[np.ndarray]
    skipped: list[int]
    problem: np.ndarray = field(init=False)
    value: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        self.problem, self.value = np.full(len(self.rows), None), np.full(len(self.rows), "", dtype=object)

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    def parse(self, column: str, read: Callable[[str], Any], slot: int = 0) -> np.ndarray:
        """A column through a cell reader; all None if the sheet does not have it."""
        return self.read(self.columns[column][slot], read) if column in self else np.full(len(self.rows), None)

    def read(self, raw: np.ndarray, read: Callable[[str], Any]) -> np.ndarray:
        codes, distinct = pd.factorize(raw)
        values, problems = np.full(len(distinct), None), np.full(len(distinct), None)
        for i, cell in enumerate(distinct):
            try:
                values[i] = read(cell)
            except Problem as problem:
                problems[i] = problem.code
        self.mark(pd.notna(problems)[codes], problems[codes], raw)
        return values[codes]

    def mark(self, where: Any, code: str | np.ndarray, quoted: np.ndarray | str = "") -> None:
        if where.any():
            first = where & pd.isna(self.problem)
            self.problem, self.value = np.where(first, code, self.problem), np.where(first, quoted, self.value)

    def frame(self, **columns: Any) -> pd.DataFrame:
        origin = {"source": self.source, "row": self.rows, "problem": self.problem, "value": self.value}
        return pd.DataFrame({name: _column(values, len(self.rows)) for name, values in (columns | origin).items()})


def _column(values: Any, length: int) -> pd.Series:
    array = np.broadcast_to(np.asarray(values, dtype=object if isinstance(values, str) else None), length)
    return pd.Series(array, dtype=array.dtype)


def find_table(sheet: Sheet, source: int, vocabulary: Vocabulary, room: int) -> Table | None:
    """The header is the row near the top with most known headers, else the first of the fullest. `room` is in rows."""
    filled = (row for row in sheet.rows if "".join(row[1]).strip())
    top = list(islice(filled, 30))
    if not top:
        return None
    start = max(range(len(top)), key=lambda i: (vocabulary.count(top[i][1]), sum(map(bool, top[i][1])), -i))
    headers = [cells.tidy(cell) for cell in top[start][1]]
    while not headers[-1] and len(headers) > 1:
        headers.pop()
    if len(headers) > limits.COLUMNS:
        raise Problem("too_many_columns", limits.COLUMNS)
    positions = vocabulary.columns(headers)
    meanings = {position: column for column, found in positions.items() for position in found}
    numbers, kept = _collect(chain(top[start + 1 :], filled), headers, meanings, room)

    repeated, total = np.ones(len(numbers), bool), np.zeros(len(numbers), bool)
    for position, column in meanings.items():
        same = {"", key(headers[position])}
        repeated[repeated] = _test(kept[position][repeated], lambda cell, same=same: key(cell) in same)
        if column in ("applicant", "institution", "department", "year"):
            total |= _test(kept[position], lambda cell: TOTAL.fullmatch(cell.strip()))
    data = ~(repeated | total) if meanings else repeated
    return Table(
        source,
        headers,
        {column: [kept[position][data] for position in found] for column, found in positions.items()},
        meanings,
        numbers[data],
        [column[data] for position, column in kept.items() if position not in meanings],
        numbers[total].tolist(),
    )


def _test(column: np.ndarray, test: Callable[..., object]) -> np.ndarray:
    codes, distinct = pd.factorize(column)
    return np.array([bool(test(cell)) for cell in distinct], bool)[codes]


def _collect(
    rows: Iterator[Row], headers: list[str], meanings: dict[int, str], room: int
) -> tuple[np.ndarray, dict[int, np.ndarray]]:
    """Row numbers, and the cells under recognised headers or past the last one. Equal cells share one string."""
    numbers: list[np.ndarray] = [np.empty(0, int)]
    pieces: dict[int, list[np.ndarray]] = {position: [np.empty(0, object)] for position in meanings}
    seen = 0
    while chunk := [(number, row[: limits.COLUMNS]) for number, row in islice(rows, CHUNK)]:
        grid = dict(enumerate(zip_longest(*(row for _, row in chunk), fillvalue="")))
        for position in range(len(headers), len(grid)):
            if position not in pieces and any(grid[position]):
                pieces[position] = [np.full(seen, "", dtype=object)]
        seen += len(chunk)
        if seen > room or seen * len(pieces) > limits.CELLS:
            raise Problem("too_many_rows", limits.ROWS)
        numbers.append(np.array([number for number, _ in chunk]))
        for position, found in pieces.items():
            codes, distinct = pd.factorize(np.array(grid.get(position) or [""] * len(chunk), dtype=object))
            found.append(distinct[codes])
    return np.concatenate(numbers), {position: np.concatenate(found) for position, found in pieces.items()}
