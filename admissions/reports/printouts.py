"""A document as a workbook that prints on A4: a title, some tables under their headings, and boxes to sign in."""

import io
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import xlsxwriter

from admissions.reports.workbooks import write_rows

A4 = 9  # Excel's number for that paper
PAGE_WIDTH = 96  # in characters
SIGNATURE_HEIGHT = 60  # in points


class Section(NamedTuple):
    heading: str
    table: pd.DataFrame


def to_printable_xlsx(lines: Sequence[str], sections: Sequence[Section], signers: Sequence[str] = ()) -> bytes:
    """The first of the `lines` is the title."""
    buffer = io.BytesIO()
    columns = max(len(signers), *(section.table.shape[1] for section in sections), 1)
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        title, heading = workbook.add_format({"bold": True, "font_size": 14}), workbook.add_format({"bold": True})
        cell = workbook.add_format({"border": 1, "align": "center", "valign": "vcenter", "text_wrap": True})
        sheet = workbook.add_worksheet()
        sheet.set_paper(A4)
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&C&P / &N")
        sheet.repeat_rows(0)
        sheet.set_column(0, columns - 1, PAGE_WIDTH / columns)

        for row, line in enumerate(lines):
            sheet.write_string(row, 0, line, None if row else title)
        row = len(lines) + 1
        for section in sections:
            sheet.write_string(row, 0, section.heading, heading)
            sheet.write_row(row + 1, 0, list(section.table.columns), cell)
            write_rows(sheet, section.table, row + 2, cell)
            row += len(section.table) + 3
        for column, signer in enumerate(signers):
            sheet.write_string(row, column, signer, cell)
            sheet.write_blank(row + 1, column, None, cell)
            sheet.set_row(row + 1, SIGNATURE_HEIGHT)
    return buffer.getvalue()
