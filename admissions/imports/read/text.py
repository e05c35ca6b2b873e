"""Text files with commas, semicolons or tabs between their cells."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import islice

from charset_normalizer import from_bytes

from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read.sheets import Row, Sheet

ENCODINGS = ["utf_8", "utf_16", "cp950"]
SEPARATORS = ",;\t"
# `str.splitlines` would hold all lines at once, and also breaks at characters that end no line of a CSV file.
LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")

# Says how many known headers a row holds.
HeaderCounter = Callable[[list[str]], int]


def read_text(content: bytes, count_headers: HeaderCounter) -> Iterator[Sheet]:
    text = decode(content)
    yield Sheet(name="", rows=_rows(text, _choose_separator(text, count_headers)))


def decode(content: bytes) -> str:
    # With no chunk to sample, the library asks only whether the whole file is valid in an encoding. It would otherwise
    # also judge how much the text looks like prose, which a short list of names and numbers does not.
    match = from_bytes(content, cp_isolation=ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    if match is None:
        raise Problem("encoding")
    return str(match)


def _choose_separator(text: str, count_headers: HeaderCounter) -> str:
    """The one that brings out most known headers in a row near the top, and failing that most cells."""

    def headers_then_cells(separator: str) -> tuple[int, int]:
        try:
            top_rows = list(islice(_split(text, separator, strict=False), limits.HEADER_ROWS))
        except csv.Error:
            top_rows = []
        return max(((count_headers(cells), len(cells)) for cells in top_rows), default=(0, 0))

    return max(SEPARATORS, key=headers_then_cells)


def _rows(text: str, separator: str) -> Iterator[Row]:
    row_number = 1
    try:
        for cells in _split(text, separator, strict=True):
            yield Row(row_number, cells)
            row_number += 1
    except csv.Error as error:
        raise Problem("quotes", row=row_number) from error


def _split(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _lines(text: str) -> Iterator[str]:
    for match in LINE.finditer(text):
        line = match[0]
        if len(line) >= limits.MB:
            raise Problem("too_many_columns", limits.COLUMNS)
        yield line
