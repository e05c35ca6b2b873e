"""Find a sheet's header among its top rows. It may take two: groups above, and their columns below."""

import re
from itertools import zip_longest
from typing import NamedTuple

from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read.sheets import Row
from admissions.imports.understand.cells import tidy
from admissions.imports.understand.headers import Vocabulary

LOOKS_LIKE_DATA = re.compile(r"\d{4}|^\d+$")


class Header(NamedTuple):
    """`last_index` is the position of its last row among the top rows."""

    cells: list[str]
    last_index: int


def find_header(top_rows: list[Row], vocabulary: Vocabulary) -> Header:
    """The row with most known headers, or that and a neighbour. Among equals it is the fullest, and then the first."""
    rows = [[tidy(cell) for cell in row.cells[: limits.COLUMNS + 1]] for row in top_rows]
    best = max(range(len(rows)), key=lambda index: (vocabulary.count(rows[index]), sum(map(bool, rows[index]))))
    header = Header(rows[best], best)
    if best + 1 < len(rows) and _is_lower_half(rows[best + 1], vocabulary):
        joined = _joined(rows[best], rows[best + 1], vocabulary)
        if _says_more(joined, rows[best], vocabulary):
            header = Header(joined, best + 1)
    if header.last_index == best > 0 and sum(map(bool, rows[best - 1])) > 1:  # a title has only one cell
        joined = _joined(rows[best - 1], rows[best], vocabulary)
        if _says_more(joined, rows[best], vocabulary):
            header = Header(joined, best)
    while len(header.cells) > 1 and not header.cells[-1]:
        header.cells.pop()
    if len(header.cells) > limits.COLUMNS:
        raise Problem("too_many_columns", limits.COLUMNS)
    return header


def _says_more(joined: list[str], alone: list[str], vocabulary: Vocabulary) -> bool:
    """It has more of our columns, or as many but others: those under 統一分發 are not the choice's."""
    together, apart = set(vocabulary.columns(joined)), set(vocabulary.columns(alone))
    return together != apart and len(together) >= len(apart)


def _is_lower_half(cells: list[str], vocabulary: Vocabulary) -> bool:
    return any(vocabulary.meaning(cell).column for cell in cells) and not any(map(LOOKS_LIKE_DATA.search, cells))


def _joined(upper: list[str], lower: list[str], vocabulary: Vocabulary) -> list[str]:
    """A group's name runs on over the empty cells to its right. 統一分發 over 學校 is one header, and not the school."""
    headers, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or group
        together = f"{group} {below}".strip()
        if not below or below == above:
            headers.append(above)
        elif vocabulary.meaning(below).column and not vocabulary.meaning(together).column:
            headers.append(below)
        else:
            headers.append(together)
    return headers
