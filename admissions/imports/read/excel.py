"""XLSX and XLS workbooks. Their libraries are slow to import, so each waits until a file needs it."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

lazy import xlrd
lazy from openpyxl.reader.excel import ExcelReader

from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read.sheets import UNSAVED_FORMULA, Merge, MergedCells, Row, Sheet
from admissions.imports.read.values import as_text
from admissions.imports.read.xlsx_marks import Marks, as_transitional, find_marks


def read_xlsx(content: bytes) -> Iterator[Sheet]:
    reader = ExcelReader(io.BytesIO(as_transitional(content)), read_only=True, data_only=True)
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that we do not use
        reader.read()
    paths = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    for worksheet in reader.wb.worksheets:
        marks = find_marks(reader.archive.read(paths[worksheet.title]))
        yield Sheet(worksheet.title, _xlsx_rows(worksheet, marks), hidden=worksheet.sheet_state != "visible")


def _xlsx_rows(worksheet: Any, marks: Marks) -> Iterator[Row]:
    worksheet.reset_dimensions()  # the stated ones may be wrong
    merged = MergedCells(marks.merges)
    for row_number, cells in enumerate(worksheet.iter_rows(), 1):
        if row_number > limits.ROWS:
            raise Problem("too_many_rows", limits.ROWS)
        if any(cell.value is not None for cell in cells) or row_number in marks.unsaved_formulas:
            texts = [_xlsx_text(cell) for cell in cells]
            for column in marks.unsaved_formulas.get(row_number, ()):
                texts[column] = UNSAVED_FORMULA
            yield merged.row(row_number, texts, hidden=row_number in marks.hidden_rows)


def _xlsx_text(cell: Any) -> str:
    if isinstance(cell.value, str):
        return cell.value  # without looking up its format, which is slow
    return as_text(cell.value, cell.number_format)


def read_xls(content: bytes) -> Iterator[Sheet]:
    workbook = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def text_of(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(cell.value, workbook.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        style = workbook.xf_list[cell.xf_index]
        return as_text(cell.value, workbook.format_map[style.format_key].format_str)

    def rows_of(worksheet: Any) -> Iterator[Row]:
        merged = MergedCells(Merge(top + 1, end, left) for top, end, left, _right in worksheet.merged_cells)
        hidden_rows = {index + 1 for index, row in worksheet.rowinfo_map.items() if row.hidden}
        for row_number, cells in enumerate(worksheet.get_rows(), 1):
            yield merged.row(row_number, [text_of(cell) for cell in cells], row_number in hidden_rows)

    for worksheet in workbook.sheets():
        yield Sheet(worksheet.name, rows_of(worksheet), hidden=bool(worksheet.visibility))
