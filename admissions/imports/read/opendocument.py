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
from admissions.imports.read.sheets import UNSAVED_FORMULA, Merge, MergedCells, Row, Sheet
from admissions.imports.read.values import as_text

CONTENT = "content.xml"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
WHITE_SPACE_TAGS = {f"{TEXT}s": " ", f"{TEXT}tab": " ", f"{TEXT}line-break": "\n"}


def read_ods(archive: zipfile.ZipFile) -> Iterator[Sheet]:
    events = iterparse(archive.open(CONTENT), ("start", "end"))
    hiding_styles = set()  # they come before the sheets
    for event, element in events:
        if event == "end" and element.tag == f"{STYLE}style":
            if any(properties.get(f"{TABLE}display") == "false" for properties in element):
                hiding_styles.add(element.get(f"{STYLE}name"))
        elif event == "start" and element.tag == f"{TABLE}table":
            yield Sheet(
                element.get(f"{TABLE}name", ""), _rows(events), element.get(f"{TABLE}style-name") in hiding_styles
            )


def _rows(events: Iterator[tuple[str, Element]]) -> Iterator[Row]:
    """Takes events up to the end of the sheet that has just started."""
    most_cells = 2 * limits.COLUMNS  # enough to notice that a sheet is too wide
    row_number, merged = 1, MergedCells()
    for event, element in events:
        if event == "end" and element.tag == f"{TABLE}table":
            return
        if event == "end" and element.tag == f"{TABLE}table-row":
            repeats = int(element.get(f"{TABLE}number-rows-repeated", 1))
            cells = []
            for column, (text, rows_spanned) in enumerate(islice(_cells(element), most_cells)):
                cells.append(text)
                if rows_spanned > 1:
                    merged.add(Merge(row_number, row_number + rows_spanned - 1, column))
            hidden = element.get(f"{TABLE}visibility", "visible") != "visible"
            if any(cells):
                for offset in range(repeats):
                    yield merged.row(row_number + offset, cells, hidden)
            row_number += repeats
            element.clear()


def _cells(row: Element) -> Iterator[tuple[str, int]]:
    """Each cell's text, and how many rows it spans."""
    for cell in row:
        repeats = int(cell.get(f"{TABLE}number-columns-repeated", 1))
        yield from repeat((_cell_text(cell), int(cell.get(f"{TABLE}number-rows-spanned", 1))), repeats)


def _cell_text(cell: Element) -> str:
    """The stored date or number if there is one, since what is displayed may be rounded."""
    if (date := cell.get(f"{OFFICE}date-value")) is not None:
        return date
    displayed = _displayed_text(cell)
    if cell.get(f"{TABLE}formula") and cell.get(f"{OFFICE}value-type") is None and cell.find(f"{TEXT}p") is None:
        return UNSAVED_FORMULA
    if value := cell.get(f"{OFFICE}value"):
        number_format = "0" * len(displayed) if displayed.isdigit() else ""
        return as_text(float(value), number_format)
    return displayed


def _displayed_text(cell: Element) -> str:
    for tag, character in WHITE_SPACE_TAGS.items():
        for gap in cell.iter(tag):
            gap.text = character
    return "\n".join("".join(paragraph.itertext()) for paragraph in cell.findall(f"{TEXT}p"))
