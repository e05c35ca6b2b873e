"""An order of merit as people paste or upload it: a row for each applicant, best first."""

import re
from contextlib import suppress
from itertools import islice

from django.core.files import File
from django.utils.translation import gettext as _

from admissions.core.errors import Refused
from admissions.imports import limits
from admissions.imports.messages import TEXTS, Problem
from admissions.imports.read.files import Row, read_sheets
from admissions.imports.understand import cells, decisions
from admissions.imports.understand.headers import Vocabulary

MOST_ROWS = 50_000
MOST_BYTES = 10 * limits.MB
DECISION_ORDER = {"accepted": 0, "waitlisted": 1}


def pasted_rows(text: str) -> list[Row]:
    return [
        (number, re.split(r"\t" if "\t" in line else r"[,;，\s]+", line.strip(" ")))
        for number, line in enumerate(text.splitlines(), 1)
    ]


def file_rows(file: "File[bytes]") -> list[Row]:
    """The first visible sheet that has anything in it."""
    try:
        if file.size > MOST_BYTES:
            raise Problem("too_large", MOST_BYTES // limits.MB)
        for sheet in read_sheets(file.read(), Vocabulary({}).count):
            if not sheet.hidden and (rows := list(islice(sheet.rows, MOST_ROWS))):
                return rows
        raise Problem("empty")
    except Problem as problem:
        raise Refused(TEXTS[problem.code] % {"value": problem.value}) from problem


def read_order(rows: list[Row], numbers: list[str]) -> list[str]:
    """The exam numbers in order. They are taken from the column so headed, or else the one with most of `numbers`.

    A table with a column of positions is put in the order of those. Raises Refused, naming each line that is wrong.
    """
    rows = [(line, row) for line, row in rows if "".join(row).strip()]
    known = _spellings(numbers)

    def applicant(row: list[str], column: int) -> str | None:
        with suppress(Problem, IndexError):
            return known.get(row[column]) or known.get(cells.exam_number(row[column]))
        return None

    columns: dict[str, list[int]] = {}
    for i, (_line, row) in enumerate(rows[:10]):
        if "applicant" in (found := Vocabulary({}).columns(row)):
            columns, rows = found, [later for later in rows[i + 1 :] if later[1] != row]
            break
    width = min(max((len(row) for _line, row in rows), default=1), 30)
    # Of two columns that fit equally, the later: a running number comes before an exam number.
    [column, *_others] = columns.get("applicant") or [
        max(reversed(range(width)), key=lambda c: sum(bool(applicant(row, c)) for _line, row in rows[:50]))
    ]
    if rows and not columns and not applicant(rows[0][1], column) and not re.search(r"\d", "".join(rows[0][1])):
        rows = rows[1:]  # a header that we do not know

    order: dict[str, tuple[float, float]] = {}
    errors = []
    for line, row in rows:
        number = applicant(row, column)
        try:
            if number is None:
                problem = _("“%(value)s” is not an applicant of this department.") % {
                    "value": " ".join(row[column : column + 1] or row)[:40]
                }
            elif number in order:
                problem = _("%(value)s is on an earlier line too.") % {"value": number}
            else:
                order[number] = _place(row, columns)
                continue
        except Problem as error:
            problem = TEXTS[error.code] % {"value": " ".join(row)[:60]}
        errors.append(_("Line %(line)s: %(problem)s") % {"line": line, "problem": problem})
    if errors:
        raise Refused("\n".join(errors[:8] + ["…"] * (len(errors) > 8)))
    return sorted(order, key=order.__getitem__)


def _spellings(numbers: list[str]) -> dict[str, str]:
    """Also without the leading zeros that a spreadsheet drops, where that can mean only one applicant."""
    bare: dict[str, list[str]] = {}
    for number in numbers:
        bare.setdefault(number.lstrip("0"), []).append(number)
    return {short: full[0] for short, full in bare.items() if short and len(full) == 1} | dict(
        zip(numbers, numbers, strict=True)
    )


def _place(row: list[str], columns: dict[str, list[int]]) -> tuple[float, float]:
    def cell(name: str) -> str:
        return "".join(row[columns[name][0] :][:1]) if name in columns else ""

    result = decisions.result(cell("decision"))
    return DECISION_ORDER.get(result.decision or "", 2), result.position or decisions.position(
        cell("position")
    ) or float("inf")
