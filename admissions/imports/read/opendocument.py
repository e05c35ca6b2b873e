"""ODS workbooks.

Their XML is streamed here, since the OpenDocument libraries hold a whole workbook as a tree and spell out its repeated
rows, of which an ordinary sheet ends with a million.
"""

import zipfile
from collections.abc import Iterator
from itertools import islice, repeat
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse

from admissions.imports import limits
from admissions.imports.read.sheets import Row, Sheet
from admissions.imports.read.values import as_text

CONTENT = "content.xml"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
WHITE_SPACE_TAGS = {f"{TEXT}s": " ", f"{TEXT}tab": " ", f"{TEXT}line-break": "\n"}


def read_ods(archive: zipfile.ZipFile) -> Iterator[Sheet]:
    events = iterparse(archive.open(CONTENT), ("start", "end"))
    for event, element in events:
        if event == "start" and element.tag == f"{TABLE}table":
            yield Sheet(element.get(f"{TABLE}name", ""), _rows(events))


def _rows(events: Iterator[tuple[str, Element]]) -> Iterator[Row]:
    """Takes events up to the end of the sheet that has just started."""
    most_cells = 2 * limits.COLUMNS  # enough to notice that a sheet is too wide
    row_number = 1
    for event, element in events:
        if event == "end" and element.tag == f"{TABLE}table":
            return
        if event == "end" and element.tag == f"{TABLE}table-row":
            repeats = int(element.get(f"{TABLE}number-rows-repeated", 1))
            cells = list(islice(_cells(element), most_cells))
            if any(cells):
                for offset in range(repeats):
                    yield Row(row_number + offset, cells)
            row_number += repeats
            element.clear()


def _cells(row: Element) -> Iterator[str]:
    for cell in row:
        repeats = int(cell.get(f"{TABLE}number-columns-repeated", 1))
        yield from repeat(_cell_text(cell), repeats)


def _cell_text(cell: Element) -> str:
    """The stored date or number if there is one, since what is displayed may be rounded."""
    if (date := cell.get(f"{OFFICE}date-value")) is not None:
        return date
    displayed = _displayed_text(cell)
    if value := cell.get(f"{OFFICE}value"):
        number_format = "0" * len(displayed) if displayed.isdigit() else ""
        return as_text(float(value), number_format)
    return displayed


def _displayed_text(cell: Element) -> str:
    for tag, character in WHITE_SPACE_TAGS.items():
        for gap in cell.iter(tag):
            gap.text = character
    return "\n".join("".join(paragraph.itertext()) for paragraph in cell.findall(f"{TEXT}p"))
