"""Bring a table as an office laid it out into the plain shape: a column for each thing, and one applicant on a row.

Each function changes the table in place, and does nothing to one that is not laid out in its way.
"""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from admissions.catalogue.names import key
from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read.sheets import UNSAVED_FORMULA
from admissions.imports.understand import cells, decisions
from admissions.imports.understand.headers import PER_CHOICE, pool_of_header
from admissions.imports.understand.kinds import WORD_FOR_SCHOOL
from admissions.imports.understand.steps import STEP_COLUMNS
from admissions.imports.understand.tables import Table, mapped, where_true

STATUS_COLUMNS = ("decision", "pool_decision", "offered", "enrolled", "placement", *STEP_COLUMNS)
# Where 0 is no value, it is what a lookup gives for an empty cell.
NEVER_ZERO = ("name", "location", "institution", "department", "code", "decision", "placement", "placement_school")
AROUND_SHEET_NAME = re.compile(
    r"^\s*(?:\d{3}學年度?|\d{3}(?!\d))?[\s_-]*|(?:名單|名冊|榜單|清單|一覽表?)\s*(?:[(（].*[)）])?$"
)
NAME_OF_DEPARTMENT = re.compile(r".+(?:系|學程|學士班|組)(?:[(（].+[)）])?|\d{6}.*")
RESULT_IN_SHEET_NAME = re.compile(
    r"(?P<department>.*?)[\s_-]*(?P<result>(?:原住民|離島|外加)?[-_]?(?:正取|備取|未錄取|缺考|放棄入學))生?"
)
PERSONAL_COLUMNS = ("position", "rank", "total")


def reshape(table: Table, answers: Mapping[str, str]) -> None:
    """`answers` give, by its key, what the office said that a word means."""
    _extend_past_header(table)
    _clean_cells(table, answers)
    if "applicant" in table:
        _read_sheet_name(table)
        _split_cells_of_numbers(table)
        _add_rows_for_pools(table)
    if "department" not in table and "code" in table:
        table.columns["department"] = table.columns.pop("code")


def _extend_past_header(table: Table) -> None:
    """The header's last group of columns, such as 學校, 學系, 結果, repeats for as long as a row has choices."""
    group: list[str] = []
    for index in reversed(range(len(table.headers))):
        column = table.column_at.get(index)
        if column not in PER_CHOICE or column in group:
            break
        group.insert(0, str(column))
    if "applicant" not in table or "department" not in group or not table.unheaded:
        return
    group = group[min(group.index(name) for name in ("institution", "department") if name in group) :]
    first = len(table.headers)

    def cells_at(index: int) -> np.ndarray:
        return table.unheaded.get(index, np.full(table.row_count, "", dtype=object))

    # A comma in a name pushes cells past the header too, but not a whole further choice.
    departments = cells_at(first + group.index("department"))
    if "institution" in group:
        is_a_choice = (departments != "") & (cells_at(first + group.index("institution")) != "")
    else:
        is_a_choice = where_true(departments, WORD_FOR_SCHOOL.search)
    if is_a_choice.any() or table.slot_count("department") > 1:
        for start in range(first, max(table.unheaded) + 1, len(group)):
            for offset, column in enumerate(group):
                table.columns[column].append(cells_at(start + offset))
        table.unheaded = {}


def _clean_cells(table: Table, answers: Mapping[str, str]) -> None:
    for column, slots in table.columns.items():
        for slot, column_cells in enumerate(slots):
            distinct = pd.unique(column_cells) if answers and column in STATUS_COLUMNS else ()
            replacements = {cell: answers[key(cell)] for cell in distinct if cell and key(cell) in answers}
            if table.origin.sheet:  # only workbooks have formulas
                table.mark(column_cells == UNSAVED_FORMULA, "unsaved_formula")
                replacements[UNSAVED_FORMULA] = ""
            if column in NEVER_ZERO and (column_cells == "0").any():
                replacements["0"] = ""
            if replacements:
                slots[slot] = mapped(column_cells, replacements)


def _read_sheet_name(table: Table) -> None:
    """A workbook may have a sheet for each result, each department or both, in place of a column."""
    name = AROUND_SHEET_NAME.sub("", cells.tidy(table.origin.sheet))
    found = {"department": name, "decision": ""}
    if match := RESULT_IN_SHEET_NAME.fullmatch(name):
        found = {"department": match["department"], "decision": match["result"].replace("_", "-")}
    elif decisions.is_decision(name):
        found = {"department": "", "decision": name}
    # Beside a placement, the sheet's department is the one applied to, and the table is read well enough without it.
    needs_department = not any(column in table for column in ("department", "code", "placement", "institution"))
    is_wanted = {
        "department": needs_department and NAME_OF_DEPARTMENT.fullmatch(found["department"]),
        "decision": found["decision"] and "decision" not in table,
    }
    for column, value in found.items():
        if is_wanted[column]:
            table.columns[column] = [np.full(table.row_count, value, dtype=object)]
            table.from_sheet_name[column] = value


def _split_cells_of_numbers(table: Table) -> None:
    """A cell of several exam numbers is a row for each, with the names dealt out if there are as many."""
    number_cells = table.columns["applicant"][0]
    several = {cell: found for cell in pd.unique(number_cells) if (found := cells.several_exam_numbers(cell))}
    if not several:
        return
    numbers = [several.get(cell, [cell]) for cell in number_cells]
    counts = np.array(list(map(len, numbers)))
    if counts.sum() > limits.ROWS:
        raise Problem("too_many_rows", limits.ROWS)
    for column in PERSONAL_COLUMNS:
        for column_cells in table.columns.get(column, ()):
            table.mark((counts > 1) & (column_cells != ""), "shared_row", number_cells)
    for column_cells in table.columns.get("decision", ()):
        table.mark((counts > 1) & where_true(column_cells, re.compile(r"\d").search), "shared_row", number_cells)

    names: list[str] = []
    for cell, count in zip(table.columns["name"][0], counts, strict=True) if "name" in table else ():
        parts = cells.BETWEEN_ITEMS.split(cell.strip()) if count > 1 else [cell]
        names += parts if len(parts) == count else [""] * count
    table.take(np.repeat(np.arange(table.row_count), counts))
    table.columns["applicant"] = [np.array([number for found in numbers for number in found], dtype=object)]
    if names:
        table.columns["name"] = [np.array(names, dtype=object)]


def _add_rows_for_pools(table: Table) -> None:
    """A score sheet has a status and a position for each pool, side by side. Each filled pair becomes a row."""
    if "pool_decision" not in table or "pool" in table:
        return
    by_pool = {
        column: {
            pool_of_header(table.headers[index]): column_cells
            for index, column_cells in zip(table.indexes_of[column], table.columns.pop(column), strict=True)
        }
        for column in ("pool_decision", "pool_position")
        if column in table
    }
    blank = np.full(table.row_count, "", dtype=object)
    rows = [np.arange(table.row_count)]
    parts = {column: [table.columns.get(column, [blank])[0]] for column in ("decision", "position", "rank", "pool")}
    for pool, statuses in by_pool["pool_decision"].items():
        rows.append(np.flatnonzero(~where_true(statuses, lambda cell: cells.BLANK.fullmatch(cells.plain(cell)))))
        positions = by_pool.get("pool_position", {}).get(pool, blank)
        values = {"decision": statuses, "position": positions, "rank": blank, "pool": np.full_like(blank, pool)}
        for column, part in parts.items():
            part.append(values[column][rows[-1]])
    table.take(np.concatenate(rows))
    table.columns |= {column: [np.concatenate(part)] for column, part in parts.items()}
