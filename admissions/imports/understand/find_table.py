"""Find the table in a sheet: its header, and its data rows without titles, blanks, repeated headers and totals."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np
import pandas as pd

from admissions.catalogue.names import key
from admissions.imports import limits
from admissions.imports.message_log import Origin
from admissions.imports.messages import Problem
from admissions.imports.read.sheets import Row, Sheet
from admissions.imports.understand.cells import tidy
from admissions.imports.understand.headers import Vocabulary
from admissions.imports.understand.tables import Table, where_true

TOTAL = r"(?:[合總小共]\s*計|total|grand total|sum)\s*[:：]?[\s\d,人筆名]*"
NOTE = r"(?:備註|註|說明|製表\w*|資料來源|note|source)\s*[:：].*"
TOTAL_OR_NOTE = re.compile(f"{TOTAL}|{NOTE}", re.IGNORECASE)
COLUMNS_WITH_TOTALS = ("applicant", "institution", "department", "year")
ROWS_AT_A_TIME = 10_000


@dataclass(frozen=True)
class Body:
    """The rows below a header, with the cells of each kept column by that column's index."""

    row_numbers: np.ndarray
    cells_at: dict[int, np.ndarray]


def find_table(sheet: Sheet, origin: Origin, vocabulary: Vocabulary, most_rows: int) -> Table | None:
    """None if the sheet is blank. Raises Problem if it is too large."""
    rows = (row for row in sheet.rows if not row.is_blank())
    top_rows = list(islice(rows, limits.HEADER_ROWS))
    if not top_rows:
        return None
    header_index = _find_header(top_rows, vocabulary)
    headers = _tidy_headers(top_rows[header_index])
    indexes_by_column = vocabulary.columns(headers)
    column_at = {index: column for column, indexes in indexes_by_column.items() for index in indexes}
    body = _collect_body(chain(top_rows[header_index + 1 :], rows), len(headers), column_at, most_rows)

    is_total = _totals_and_notes(body, column_at)
    is_data = ~is_total & ~_repeated_headers(body, headers, column_at)
    columns = {}
    for column, indexes in indexes_by_column.items():
        columns[column] = [body.cells_at[index][is_data] for index in indexes]
    return Table(
        origin=origin,
        headers=headers,
        column_at=column_at,
        columns=columns,
        unheaded=[cells[is_data] for index, cells in body.cells_at.items() if index not in column_at],
        row_numbers=body.row_numbers[is_data],
        ignored_row_numbers=body.row_numbers[is_total].tolist(),
    )


def _find_header(top_rows: list[Row], vocabulary: Vocabulary) -> int:
    """The index of the row with most known headers. Among equals it is the fullest, and then the first."""

    def known_then_filled(index: int) -> tuple[int, int]:
        cells = top_rows[index].cells
        return vocabulary.count(cells), sum(cell != "" for cell in cells)

    return max(range(len(top_rows)), key=known_then_filled)


def _tidy_headers(row: Row) -> list[str]:
    headers = [tidy(cell) for cell in row.cells]
    while len(headers) > 1 and not headers[-1]:
        headers.pop()
    if len(headers) > limits.COLUMNS:
        raise Problem("too_many_columns", limits.COLUMNS)
    return headers


def _collect_body(rows: Iterator[Row], header_count: int, recognised: Iterable[int], most_rows: int) -> Body:
    """Keep the recognised columns and any past the last header. Only a batch of rows is ever held in full."""
    row_numbers: list[np.ndarray] = [np.empty(0, dtype=int)]
    batches_at: dict[int, list[np.ndarray]] = {index: [_blanks(0)] for index in recognised}
    rows_so_far = 0
    while batch := [_within_column_limit(row) for row in islice(rows, ROWS_AT_A_TIME)]:
        batch_columns = list(zip_longest(*(row.cells for row in batch), fillvalue=""))
        for index in range(header_count, len(batch_columns)):
            if index not in batches_at and any(batch_columns[index]):
                batches_at[index] = [_blanks(rows_so_far)]
        rows_so_far += len(batch)
        if rows_so_far > most_rows or rows_so_far * len(batches_at) > limits.CELLS:
            raise Problem("too_many_rows", limits.ROWS)
        row_numbers.append(np.array([row.row_number for row in batch]))
        for index, batches in batches_at.items():
            reaches_column = index < len(batch_columns)
            batches.append(_compact(batch_columns[index]) if reaches_column else _blanks(len(batch)))
    return Body(np.concatenate(row_numbers), {index: np.concatenate(batches) for index, batches in batches_at.items()})


def _within_column_limit(row: Row) -> Row:
    if len(row.cells) <= limits.COLUMNS:
        return row
    return Row(row.row_number, row.cells[: limits.COLUMNS])


def _blanks(length: int) -> np.ndarray:
    return np.full(length, "", dtype=object)


def _compact(cells: Sequence[str]) -> np.ndarray:
    """Equal cells share one string."""
    which, distinct_cells = pd.factorize(np.array(cells, dtype=object))
    return distinct_cells[which]


def _totals_and_notes(body: Body, column_at: dict[int, str]) -> np.ndarray:
    found = np.zeros(len(body.row_numbers), dtype=bool)
    for index, column in column_at.items():
        if column in COLUMNS_WITH_TOTALS:
            found |= where_true(body.cells_at[index], lambda cell: TOTAL_OR_NOTE.fullmatch(cell.strip()))
    return found


def _repeated_headers(body: Body, headers: list[str], column_at: dict[int, str]) -> np.ndarray:
    """The rows in which every recognised cell is empty or repeats its header."""
    if not column_at:
        return np.zeros(len(body.row_numbers), dtype=bool)
    suspects = np.ones(len(body.row_numbers), dtype=bool)
    for index in column_at:
        # Only the rows still suspected are tested, and after the first column those are few.
        suspects[suspects] = _empty_or_header(body.cells_at[index][suspects], headers[index])
    return suspects


def _empty_or_header(cells: np.ndarray, header: str) -> np.ndarray:
    keys = {"", key(header)}
    return where_true(cells, lambda cell: key(cell) in keys)
