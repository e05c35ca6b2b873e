"""Text files with commas, semicolons or tabs between their cells."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from charset_normalizer import from_bytes

from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read.sheets import Row, Sheet

ENCODINGS = ["utf_8", "utf_16", "cp950"]
SEPARATORS = ",;\t"
BLOCK_OF_LINES = re.compile(r".{1,100000}(?:(?<=\n)|[^\r\n]*(?:\r\n?|\n|\Z))", re.DOTALL)

# Other systems save these under the name of a spreadsheet.
OTHER_FORMATS = {
    "HTML": re.compile(
        r"\s*(?:<\?xml[^>]*>\s*)?(?:<(?:!doctype|html|head|meta|style|body|table|div)\b|MIME-Version:)", re.I
    ),
    "XML": re.compile(r"\s*<\?xml"),
    "JSON": re.compile(r"""\s*(?:\{\s*["}]|\[\s*[\[{"])"""),
}
# Big5 leaves these codes to each office, for the rare characters of people's names.
USER_DEFINED_CHARACTER = re.compile(rb"[\x81-\xa0\xc6-\xc8\xfa-\xfe][\x40-\x7e\xa1-\xfe]")

# Says how many known headers a row holds.
HeaderCounter = Callable[[list[str]], int]


def read_text(content: bytes, count_headers: HeaderCounter) -> Iterator[Sheet]:
    text = decode(content)
    for name, beginning in OTHER_FORMATS.items():
        if beginning.match(text):
            raise Problem("other_format", name)
    yield Sheet(name="", rows=_rows(text, _choose_separator(text, count_headers)))


def decode(content: bytes) -> str:
    # With no chunk to sample, the library asks only whether the whole file is valid in an encoding. It would otherwise
    # also judge how much the text looks like prose, which a short list of names and numbers does not.
    match = from_bytes(content, cp_isolation=ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    return str(match) if match is not None else content.decode("cp950", errors="user-defined-big5")


def _question_mark_for_user_defined(error: UnicodeError) -> tuple[str, int]:
    """Such a character costs itself, and not the file."""
    if isinstance(error, UnicodeDecodeError) and (found := USER_DEFINED_CHARACTER.match(error.object, error.start)):
        return "?", found.end()
    raise Problem("encoding")


codecs.register_error("user-defined-big5", _question_mark_for_user_defined)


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
    """A block at a time, to save memory. `str.splitlines` would also break at characters that end no line of a CSV file."""
    for block in BLOCK_OF_LINES.finditer(text):
        if len(block[0]) >= limits.MB:
            raise Problem("too_many_columns", limits.COLUMNS)
        yield from io.StringIO(block[0], newline="")
