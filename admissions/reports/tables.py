"""A frame as CSV, XLSX or plain records, in which users' text stays text."""

import io
import re
from typing import Any

import pandas as pd
from django.utils.translation import gettext_lazy as _

from admissions.imports.headers import COLUMNS

FORMULA = re.compile(r"^(?=[=+\-@\t\r])")
LABELS = {name: label for name, (label, _headers) in COLUMNS.items()} | {
    "field_source": _("Source of the field"),
    "location_as_given": _("Location as given"),
    "rank": _("Rank"),
    "probability": _("Enrolment probability"),
    "matching_level": _("Matching level"),
    "score": _("Score"),
    "method": _("Method"),
    "reached": _("Chance that the list gets to them"),
    "chance_full": _("Chance of filling the quota"),
    "basis": _("Based on"),
    "offers": _("Offers"),
    "seats": _("Seats expected to fill"),
    "expected": _("Forecast"),
    "low": _("Low end of the range"),
    "high": _("High end of the range"),
    "risk": _("Risk of a shortfall"),
    "shortfall": _("Expected shortfall"),
    "came": _("Enrolled"),
    "accepted_by_level": _("Accepted at levels 1 to 5"),
    "enrolled_by_level": _("Enrolled at levels 1 to 5"),
    "accepted_mp": _("MP of the accepted"),
    "enrolled_mp": _("MP of the enrolled"),
    "rival": _("Rival"),
    "shared": _("Shared applicants"),
    "share": _("Share of our applicants"),
    "won": _("Chose us"),
    "lost": _("Chose them"),
    "win_rate": _("Share who chose us"),
}


def labelled(frame: pd.DataFrame) -> pd.DataFrame:
    """With headers in the reader's language."""
    return frame.rename(columns=lambda name: str(LABELS[name]))


def to_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    frame = frame.copy()
    for name, column in frame.items():
        if column.dtype.kind not in "biuf":
            risky = {
                text: f"'{text}" for text in column.dropna().unique() if isinstance(text, str) and FORMULA.match(text)
            }
            frame[name] = column.replace(risky) if risky else column
    return frame.to_csv(index=False, lineterminator="\n")


def to_xlsx(sheets: dict[str, pd.DataFrame], note: str = "") -> bytes:
    """`note` is printed at the foot of every page, and stands beside each header."""
    import xlsxwriter

    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with xlsxwriter.Workbook(buffer, options) as workbook:
        bold, as_text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})
        for name, frame in sheets.items():
            sheet = workbook.add_worksheet(name[:31])
            sheet.freeze_panes(1, 0)
            if note:
                sheet.set_footer(f"&L{note}")
            for i, (_name, column) in enumerate(frame.items()):
                sheet.set_column(i, i, 22, None if column.dtype.kind in "biuf" else as_text)
            sheet.write_row(0, 0, [*frame.columns, *([None, note] if note else [])], bold)
            # Not `write`, which would take {=1+1} for an array formula whatever the options say.
            writers = {str: sheet.write_string, int: sheet.write_number, float: sheet.write_number}
            for i, row in enumerate(_plain(frame).to_numpy().tolist(), 1):
                for j, value in enumerate(row):
                    if value is not None and value != "":
                        writers.get(type(value), sheet.write)(i, j, value)
    return buffer.getvalue()


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype(object).where(frame.notna(), None)


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return _plain(frame).to_dict("records")
