"""An order of merit as people paste or upload it: a row for each applicant, best first."""

import math
import re
from collections import defaultdict
from collections.abc import Container
from itertools import islice

from django.core.files import File
from django.utils.translation import gettext as _

from admissions.core.errors import Refused
from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read.files import read_sheets
from admissions.imports.read.sheets import Row
from admissions.imports.understand import cells, decisions
from admissions.imports.understand.headers import Vocabulary

MOST_ROWS = 50_000
MOST_BYTES = 10 * limits.MB
MOST_ERRORS = 8
QUOTED_OF_CELL = 40  # characters, in a message
QUOTED_OF_ROW = 60
HEADER_ROWS = 10  # at the top, among which a header is looked for
SAMPLED_ROWS = 50  # from which, without a header, the column of exam numbers is told
SAMPLED_COLUMNS = 30
DECISION_ORDER = {"accepted": 0, "waitlisted": 1}

# The indexes of each recognised column, by its name.
Columns = dict[str, list[int]]


class NotAnApplicant(Refused):
    def __init__(self, written: str) -> None:
        text = _("“%(value)s” is not an applicant of this department.")
        super().__init__(text % {"value": written[:QUOTED_OF_CELL]})


def pasted_rows(text: str) -> list[Row]:
    rows = []
    for row_number, line in enumerate(text.splitlines()[: MOST_ROWS + 1], 1):
        separator = r"\t" if "\t" in line else r"[,;，\s]+"
        rows.append(Row(row_number, re.split(separator, line.strip(" "))))
    return rows


def file_rows(file: "File[bytes]") -> list[Row]:
    """The first visible sheet that has anything in it, up to one row more than `read_order` takes."""
    try:
        if file.size > MOST_BYTES:
            raise Problem("too_large", MOST_BYTES // limits.MB)
        for sheet in read_sheets(file.read(), Vocabulary({}).count):
            if not sheet.hidden and (rows := list(islice(sheet.rows, MOST_ROWS + 1))):
                return rows
        raise Problem("empty")
    except Problem as problem:
        raise Refused(problem.text) from problem


def read_order(rows: list[Row], numbers: list[str]) -> list[str]:
    """The exam numbers in order. They are taken from the column so headed, or else the one with most of `numbers`.

    A table with a column of positions is put in the order of those. Raises Refused, naming each line that is wrong.
    """
    known = _spellings(numbers)
    if len(rows) > MOST_ROWS:
        raise Refused(_("An order may have at most %(number)s lines.") % {"number": MOST_ROWS})
    columns, body = _split_header([row for row in rows if not row.is_blank()])
    if columns:
        number_column = columns["applicant"][0]
    else:
        number_column = _likeliest_column(body, known)
        if body and _is_unknown_header(body[0], number_column, known):
            body = body[1:]

    sort_keys: dict[str, tuple[int, float]] = {}
    errors = []
    for row in body:
        try:
            number = _new_applicant(row, number_column, known, seen=sort_keys)
            sort_keys[number] = _sort_key(row, columns)
        except Refused as refusal:
            errors.append(_("Line %(line)s: %(problem)s") % {"line": row.row_number, "problem": refusal})
    if len(errors) > MOST_ERRORS:
        errors = [*errors[:MOST_ERRORS], "…"]
    if errors:
        raise Refused("\n".join(errors))
    return sorted(sort_keys, key=sort_keys.__getitem__)


def _spellings(numbers: list[str]) -> dict[str, str]:
    """Each exam number by itself, and without the zeros that a spreadsheet drops where that can mean only one."""
    numbers_by_stem = defaultdict(list)
    for number in numbers:
        numbers_by_stem[number.lstrip("0")].append(number)
    unambiguous = {stem: found[0] for stem, found in numbers_by_stem.items() if stem and len(found) == 1}
    return unambiguous | {number: number for number in numbers}


def _split_header(rows: list[Row]) -> tuple[Columns, list[Row]]:
    """The columns of a header that names the exam number, and the rows below it. Without one, no columns."""
    for index, header in enumerate(rows[:HEADER_ROWS]):
        columns = Vocabulary({}).columns(header.cells)
        if "applicant" in columns:
            return columns, [row for row in rows[index + 1 :] if row.cells != header.cells]
    return {}, rows


def _likeliest_column(rows: list[Row], known: dict[str, str]) -> int:
    def applicants_in(column: int) -> int:
        return sum(_applicant(row, column, known) is not None for row in rows[:SAMPLED_ROWS])

    width = max((len(row.cells) for row in rows), default=1)
    # Of two columns that fit equally, the later: a running number comes before an exam number.
    return max(reversed(range(min(width, SAMPLED_COLUMNS))), key=applicants_in)


def _is_unknown_header(row: Row, number_column: int, known: dict[str, str]) -> bool:
    return _applicant(row, number_column, known) is None and not re.search(r"\d", "".join(row.cells))


def _applicant(row: Row, column: int, known: dict[str, str]) -> str | None:
    cell = _cell(row, column)
    try:
        return known.get(cell) or known.get(cells.exam_number(cell))
    except Problem:
        return None


def _new_applicant(row: Row, column: int, known: dict[str, str], seen: Container[str]) -> str:
    number = _applicant(row, column, known)
    if number is None:
        written = row.cells[column] if column < len(row.cells) else " ".join(row.cells)
        raise NotAnApplicant(written)
    if number in seen:
        raise Refused(_("%(value)s is on an earlier line too.") % {"value": number})
    return number


def _sort_key(row: Row, columns: Columns) -> tuple[int, float]:
    """The accepted, the wait-listed and then the rest, each by position. Rows with neither keep their order."""

    def cell(name: str) -> str:
        return _cell(row, columns[name][0]) if name in columns else ""

    try:
        result = decisions.result(cell("decision"))
        position = result.position or decisions.position(cell("position"))
    except Problem as problem:
        about_row = Problem(problem.code, " ".join(row.cells)[:QUOTED_OF_ROW])
        raise Refused(about_row.text) from problem
    return DECISION_ORDER.get(result.decision or "", len(DECISION_ORDER)), position or math.inf


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""
