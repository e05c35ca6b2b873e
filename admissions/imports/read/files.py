"""A file's bytes as sheets of text cells, whatever program saved it."""

import csv
import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, repeat
from typing import Any, NamedTuple

from charset_normalizer import from_bytes
from defusedxml.ElementTree import iterparse

from admissions.imports import limits
from admissions.imports.messages import Problem

SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xlsm", ".xls", ".ods")
# In order of preference: accented UTF-8 is often valid CP950 as well.
ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp950": "cp950"}
Row = tuple[int, list[str]]
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


class Sheet(NamedTuple):
    """`rows` are numbered as a spreadsheet shows them. A text file is one sheet with no name."""

    name: str
    rows: Iterator[Row]
    hidden: bool = False


def read_sheets(content: bytes, recognised: Callable[[list[str]], int]) -> Iterator[Sheet]:
    """`recognised` counts the known headers in a row, which is how a text file's separator is chosen."""
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.UNPACKED_BYTES + 1)
            _check_size(len(content))
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK\x03\x04") else None
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise Problem("unreadable") from error
    if archive:
        _check_size(sum(member.file_size for member in archive.infolist()))
        sheets = _ods(archive) if "content.xml" in archive.namelist() else _xlsx(content)
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        sheets = _xls(content)
    else:
        sheets = iter([Sheet("", _text(content, recognised))])
    for sheet in _guarded(sheets):
        yield sheet._replace(rows=_guarded(sheet.rows))


def _guarded(items: Iterator[Any]) -> Iterator[Any]:
    """The libraries raise many types of error for a damaged workbook, and only once its rows are read."""
    try:
        yield from items
    except (Problem, MemoryError):
        raise
    except Exception as error:
        raise Problem("unreadable") from error


def _check_size(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Problem("too_large", limits.UNPACKED_BYTES // limits.MB)


def _text(content: bytes, recognised: Callable[[list[str]], int]) -> Iterator[Row]:
    matches = from_bytes(content, cp_isolation=list(ENCODINGS), threshold=100, preemptive_behaviour=False)
    encoding = next((codec for name, codec in ENCODINGS.items() if any(m.encoding == name for m in matches)), "")
    del matches  # they hold the whole text
    if not encoding:
        raise Problem("encoding")

    def records(separator: str, strict: bool) -> Iterator[list[str]]:
        return csv.reader(_lines(content, encoding), delimiter=separator, skipinitialspace=True, strict=strict)

    def fit(separator: str) -> tuple[int, int]:
        try:
            return max(((recognised(r), len(r)) for r in islice(records(separator, False), 30)), default=(0, 0))
        except csv.Error:
            return 0, 0

    number = 0
    try:
        for number, cells in enumerate(records(max(",;\t", key=fit), True), 1):
            yield number, cells
    except csv.Error as error:
        raise Problem("quotes", row=number + 1) from error


def _lines(content: bytes, encoding: str) -> Iterator[str]:
    text = io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
    while line := text.readline(limits.MB):
        if len(line) == limits.MB:
            raise Problem("too_many_columns", limits.COLUMNS)
        yield line


def _shown(value: Any, number_format: str | None) -> str:
    """A cell as text. A whole number keeps the zeros that its format shows, unless it is too long to be exact."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool) or not isinstance(value, int | float) or value != int(value):
        return str(value)
    if abs(value) >= 1e15:
        return f"{value:.5E}"
    zeros = re.fullmatch(r"(0+)(?:_.|\\? |;.*)*", number_format or "")
    return str(int(value)).zfill(len(zeros[1]) if zeros else 0)


def _xlsx(content: bytes) -> Iterator[Sheet]:
    import openpyxl

    def rows(sheet: Any) -> Iterator[Row]:
        sheet.reset_dimensions()  # the stated ones may be wrong
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > limits.ROWS:
                raise Problem("too_many_rows", limits.ROWS)
            values = [c.value for c in cells]
            if values.count(None) < len(values):
                yield (
                    number,
                    [
                        v if isinstance(v, str) else _shown(v, c.number_format)
                        for v, c in zip(values, cells, strict=True)
                    ],
                )

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that we do not use
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        yield Sheet(sheet.title, rows(sheet), sheet.sheet_state != "visible")


def _xls(content: bytes) -> Iterator[Sheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def shown(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        return _shown(cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)

    for sheet in book.sheets():
        rows = ((number, [shown(cell) for cell in cells]) for number, cells in enumerate(sheet.get_rows(), 1))
        yield Sheet(sheet.name, rows, bool(sheet.visibility))


def _ods(archive: zipfile.ZipFile) -> Iterator[Sheet]:
    """Streamed, since the OpenDocument libraries hold a whole workbook as a tree and spell out its repeated rows."""
    events = iterparse(archive.open("content.xml"), ("start", "end"))

    def rows() -> Iterator[Row]:
        number = 1
        for event, element in events:
            if event == "end" and element.tag == f"{TABLE}table":
                return
            if event == "end" and element.tag == f"{TABLE}table-row":
                times = int(element.get(f"{TABLE}number-rows-repeated", 1))
                if any(cells := list(islice(_ods_cells(element), 2 * limits.COLUMNS))):
                    yield from zip(range(number, number + times), repeat(cells))
                number += times
                element.clear()

    for event, element in events:
        if event == "start" and element.tag == f"{TABLE}table":
            yield Sheet(element.get(f"{TABLE}name", ""), rows())


def _ods_cells(row: Iterable[Any]) -> Iterator[str]:
    for cell in row:
        for tag, character in (("s", " "), ("tab", " "), ("line-break", "\n")):
            for gap in cell.iter(TEXT + tag):
                gap.text = character
        text = "\n".join("".join(paragraph.itertext()) for paragraph in cell.findall(f"{TEXT}p"))
        if value := cell.get(f"{OFFICE}value"):
            text = _shown(float(value), "0" * len(text) if text.isdigit() else "")
        yield from repeat(cell.get(f"{OFFICE}date-value", text), int(cell.get(f"{TABLE}number-columns-repeated", 1)))
