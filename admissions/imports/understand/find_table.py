"""Find the table in a sheet: its header, and its data rows without titles, blanks, repeated headers and totals."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, filterfalse, islice, zip_longest

import numpy as np

from admissions.catalogue.names import key
from admissions.imports import limits
from admissions.imports.message_log import Origin
from admissions.imports.messages import Problem
from admissions.imports.read.sheets import Row, Sheet
from admissions.imports.understand.header_rows import find_header
from admissions.imports.understand.headers import Vocabulary
from admissions.imports.understand.tables import Table, has_a_row_for_each_application, holds_scores, where_true

TOTALS = [
    r"(?:.{0,20}[合總小共]\s*計|(?:grand |sub)?total|sum|共(?=\s*\d))\s*[:：]?[\s\d,人筆名系個]*",  # 合計 35 人
    r".{0,30}共\s*\d+\s*[名人位筆]",  # 會計學系共 35 名
    r"[正備]取生?\s*[:：]?\s*\d+\s*[名人]\W+[正備].*",  # 正取 30 名，備取 5 名
]
SIGNERS = r"承辦\w{0,2}|製表\w*|\w{0,3}主任\w{0,2}|\w{0,3}[院校組處務]長|召集人|\w{0,4}[簽核蓋]章|\w{0,4}簽名|覆核|複核"
SIGNATURE = rf"(?:{SIGNERS})\s*(?:[:：(（].*)?"
NOTES = [
    r"(?:備註|[附]?註\d?|說明|資料來源|列印\w*|note|source)\s*[:：].*",
    r"\W*以\s*下\s*空\s*白\W*",  # "the rest is blank"
    r"第\s*\d+\s*頁.*",  # a page's number
    r"※.*",
    r"中華民國.*日",  # a date
]
TOTAL_OR_NOTE = re.compile("|".join([*TOTALS, SIGNATURE, *NOTES]), re.IGNORECASE | re.DOTALL)
# What a row of data is about: the first of these that its table has. The Ministry lists a 校長 among departments.
MAIN_COLUMNS = ("applicant", "field_code", "department", "code")
REMARKS = re.compile("[備附]註|註記|說明|狀[態況]|remark|note|comment", re.IGNORECASE)
SAMPLE_ROWS = 3
LONGEST_COUNT = 4  # digits; an exam number has more
ROWS_AT_A_TIME = 500  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Body:
    """The rows below a header, with the cells of each kept column by that column's index."""

    row_numbers: np.ndarray
    hidden_row_numbers: list[int]
    cells_at: dict[int, np.ndarray]


def find_table(sheet: Sheet, origin: Origin, vocabulary: Vocabulary, most_rows: int) -> Table | None:
    """None if the sheet is blank. Raises Problem if it is too large."""
    rows = filterfalse(Row.is_blank, sheet.rows)
    top_rows = list(islice(rows, limits.HEADER_ROWS))
    if not top_rows:
        return None
    headers, header_index = find_header(top_rows, vocabulary)
    indexes_by_column = vocabulary.columns(headers)
    column_at = {index: column for column, indexes in indexes_by_column.items() for index in indexes}
    body_rows: Iterator[Row] = chain(top_rows[header_index + 1 :], rows)
    if "split" in indexes_by_column:
        added_up = {index for index, column in column_at.items() if column in ("quota", "waitlist")}
        body_rows = (_counted_once(row, added_up) for row in body_rows)
    unused = _worth_searching(headers, indexes_by_column).difference(column_at)
    # The first column is where totals and notes usually stand, whatever its header.
    body = _collect_body(body_rows, len(headers), {0, *column_at, *unused}, most_rows)

    is_header = _repeated_headers(body, headers, column_at, top_rows[: header_index + 1])
    is_note = _totals_and_notes(body, column_at) & ~is_header
    is_data = ~is_note & ~is_header
    row_numbers = body.row_numbers[is_data]
    columns = {}
    for column, indexes in indexes_by_column.items():
        columns[column] = [body.cells_at[index][is_data] for index in indexes]
    return Table(
        origin=origin,
        headers=headers,
        indexes_of=indexes_by_column,
        columns=columns,
        unheaded={index: cells[is_data] for index, cells in body.cells_at.items() if index >= len(headers)},
        unused={index: body.cells_at[index][is_data] for index in sorted(unused)},
        row_numbers=row_numbers,
        ignored_row_numbers=body.row_numbers[is_note].tolist(),
        hidden_row_numbers=row_numbers[np.isin(row_numbers, body.hidden_row_numbers)].tolist(),
        first_rows=[row for row in top_rows if row.row_number in row_numbers[:SAMPLE_ROWS]],
    )


def _worth_searching(headers: Sequence[str], indexes_by_column: dict[str, list[int]]) -> set[int]:
    """The columns in which a word for a step may stand: any in a sheet of scores, and elsewhere the remarks."""
    if holds_scores(indexes_by_column):
        return set(range(len(headers)))
    if has_a_row_for_each_application(indexes_by_column):
        return {index for index, header in enumerate(headers) if REMARKS.search(header)}
    return set()


def _counted_once(row: Row, added_up: set[int]) -> Row:
    """A number that is merged over the parts of a quota is their sum already."""
    repeated = added_up.intersection(row.continued)
    cells = ["0" if cell and index in repeated else cell for index, cell in enumerate(row.cells)]
    return Row(row.row_number, cells, row.hidden)


def _collect_body(rows: Iterator[Row], header_count: int, recognised: Iterable[int], most_rows: int) -> Body:
    """Keep the recognised columns and any past the last header. Only a batch of rows is ever held in full."""
    row_numbers: list[np.ndarray] = [np.empty(0, dtype=int)]
    batches_at: dict[int, list[np.ndarray]] = {index: [_blanks(0)] for index in recognised}
    rows_so_far, hidden = 0, []
    while batch := [
        row if len(row.cells) <= limits.COLUMNS else _cut_short(row) for row in islice(rows, ROWS_AT_A_TIME)
    ]:
        batch_columns = list(zip_longest(*(row.cells for row in batch), fillvalue=""))
        for index in range(header_count, len(batch_columns)):
            if index not in batches_at and any(batch_columns[index]):
                batches_at[index] = [_blanks(rows_so_far)]
        rows_so_far += len(batch)
        if rows_so_far > most_rows or rows_so_far * len(batches_at) > limits.CELLS:
            raise Problem("too_many_rows", limits.ROWS)
        row_numbers.append(np.array([row.row_number for row in batch]))
        hidden += [row.row_number for row in batch if row.hidden]
        for index, batches in batches_at.items():
            reaches_column = index < len(batch_columns)
            batches.append(_compact(batch_columns[index]) if reaches_column else _blanks(len(batch)))
    return Body(
        np.concatenate(row_numbers), hidden, {index: np.concatenate(batches) for index, batches in batches_at.items()}
    )


def _cut_short(row: Row) -> Row:
    return Row(row.row_number, row.cells[: limits.COLUMNS], row.hidden)


def _blanks(length: int) -> np.ndarray:
    return np.full(length, "", dtype=object)


def _compact(cells: Sequence[str]) -> np.ndarray:
    """Equal cells share one string."""
    first_seen: dict[str, str] = {}
    return np.fromiter(map(first_seen.setdefault, cells, cells, strict=True), dtype=object, count=len(cells))


def _totals_and_notes(body: Body, column_at: dict[int, str]) -> np.ndarray:
    """Also the rows with nothing in any recognised column. A row that has its exam number or department is data."""
    index_of = {column: index for index, column in sorted(column_at.items(), reverse=True)}
    main_index = next((index_of[column] for column in MAIN_COLUMNS if column in index_of), None)
    if main_index is None:
        return np.zeros(len(body.row_numbers), dtype=bool)
    main_cells = body.cells_at[main_index]
    is_note = where_true(main_cells, _is_note)
    if column_at.get(0) in ("institution", "department", "code"):
        is_note |= where_true(body.cells_at[0], _is_note)
    # A total's count may stand under the exam numbers.
    suspects = np.flatnonzero(
        where_true(main_cells, lambda cell: not cell.strip() or (cell.isdigit() and len(cell) <= LONGEST_COUNT))
    )
    is_empty = np.ones(len(suspects), dtype=bool)
    for index, cells in body.cells_at.items():
        is_note[suspects] |= where_true(cells[suspects], _is_note)
        if index in column_at:
            is_empty &= ~where_true(cells[suspects], str.strip)
    is_note[suspects] |= is_empty
    return is_note


def _is_note(cell: str) -> bool:
    return not cell.isdigit() and TOTAL_OR_NOTE.fullmatch(cell.strip()) is not None


def _repeated_headers(body: Body, headers: list[str], column_at: dict[int, str], top_rows: list[Row]) -> np.ndarray:
    """The rows in which every recognised cell is empty or repeats its header, or a title above it, as each page may."""
    suspects = np.full(len(body.row_numbers), bool(column_at))
    repeats_any = np.zeros(len(suspects), dtype=bool)
    for index in column_at:
        above = {key(headers[index]), *(key(row.cells[index]) for row in top_rows if index < len(row.cells))} - {""}
        # Only the rows still suspected are tested, and after the first column those are few.
        repeats = where_true(body.cells_at[index][suspects], partial(_is_among, keys=above))
        repeats_any[suspects] |= repeats
        suspects[suspects] = repeats | (body.cells_at[index][suspects] == "")
    return suspects & repeats_any


def _is_among(cell: str, keys: set[str]) -> bool:
    return not cell.isdigit() and key(cell) in keys
