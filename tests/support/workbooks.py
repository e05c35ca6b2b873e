"""Sheets as an office's programs would save them."""

import csv
import io
from dataclasses import dataclass, field

import openpyxl
import xlwt
from odf import opendocument, style, table, text


@dataclass
class Sheet:
    """`merges` are (top, left, bottom, right), and they and `hidden_rows` count from 0."""

    rows: list
    name: str = "名單"
    merges: list = field(default_factory=list)
    hidden: bool = False
    hidden_rows: tuple = ()


def sheet(lines, name="名單", **more):
    return Sheet([line.split(",") for line in lines.split("\n")], name, **more)


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_csv(sheets, encoding="utf-8-sig"):
    [only] = sheets
    csv.writer(buffer := io.StringIO()).writerows(only.rows)
    return buffer.getvalue().encode(encoding)


def as_xlsx(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for each in sheets:
        page = book.create_sheet(each.name)
        page.sheet_state = "hidden" if each.hidden else "visible"
        for row in each.rows:
            page.append([None if cell == "" else cell for cell in row])
        for top, left, bottom, right in each.merges:
            page.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
        for index in each.hidden_rows:
            page.row_dimensions[index + 1].hidden = True
    return saved(book.save)


def as_xls(sheets):
    book = xlwt.Workbook()
    for each in sheets:
        page = book.add_sheet(each.name, cell_overwrite_ok=True)
        page.visibility = int(each.hidden)
        for top, row in enumerate(each.rows):
            for left, cell in enumerate(row):
                page.write(top, left, cell)
        for top, left, bottom, right in each.merges:
            page.merge(top, bottom, left, right)
        for index in each.hidden_rows:
            page.row(index).hidden = True
    return saved(book.save)


def as_ods(sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    hidden = style.Style(name="hidden", family="table")
    hidden.addElement(style.TableProperties(display="false"))
    book.automaticstyles.addElement(hidden)
    for each in sheets:
        page = table.Table(name=each.name, **{"stylename": hidden} if each.hidden else {})
        for index, row in enumerate(each.rows):
            line = table.TableRow(**{"visibility": "collapse"} if index in each.hidden_rows else {})
            for column, cell in enumerate(row):
                line.addElement(_ods_cell(each, index, column, cell))
            page.addElement(line)
        book.spreadsheet.addElement(page)
    return saved(book.write)


def _ods_cell(each, row, column, value):
    spans = {}
    for top, left, bottom, right in each.merges:
        if (row, column) == (top, left):
            spans = {"numberrowsspanned": bottom - top + 1, "numbercolumnsspanned": right - left + 1}
        elif top <= row <= bottom and left <= column <= right:
            return table.CoveredTableCell()
    cell = table.TableCell(**spans)
    for line in str(value).split("\n"):
        cell.addElement(text.P(text=line))
    return cell


WORKBOOKS = {"xlsx": as_xlsx, "xls": as_xls, "ods": as_ods}
