"""Frames as XLSX, in which users' text stays text."""

import io
from collections.abc import Mapping

import pandas as pd
import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from admissions.reports.spreadsheets import holds_numbers

LONGEST_SHEET_NAME = 31
COLUMN_WIDTH = 22


def to_xlsx(sheets: Mapping[str, pd.DataFrame], note: str = "") -> bytes:
    """`note` is printed at the foot of every page, and stands beside each sheet's headers."""
    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with xlsxwriter.Workbook(buffer, options) as workbook:
        for title, frame in sheets.items():
            _write_sheet(workbook, title, frame, note)
    return buffer.getvalue()


def _write_sheet(workbook: xlsxwriter.Workbook, title: str, frame: pd.DataFrame, note: str) -> None:
    sheet = workbook.add_worksheet(title[:LONGEST_SHEET_NAME])
    sheet.freeze_panes(1, 0)
    as_text = workbook.add_format({"num_format": "@"})
    for index, (_name, column) in enumerate(frame.items()):
        sheet.set_column(index, index, COLUMN_WIDTH, None if holds_numbers(column) else as_text)
    headers = list(frame.columns)
    if note:
        sheet.set_footer(f"&L{note}")
        headers += [None, note]
    sheet.write_row(0, 0, headers, workbook.add_format({"bold": True}))
    write_rows(sheet, frame, first_row=1)


def write_rows(sheet: Worksheet, frame: pd.DataFrame, first_row: int, style: Format | None = None) -> None:
    # Not `write` for text: it would take {=1+1} for an array formula whatever the options say.
    writers = {str: sheet.write_string, int: sheet.write_number, float: sheet.write_number}
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    for row_index, row in enumerate(rows, first_row):
        for column_index, value in enumerate(row):
            if value is not None and value != "":
                writers.get(type(value), sheet.write)(row_index, column_index, value, style)
            elif style:
                sheet.write_blank(row_index, column_index, None, style)
