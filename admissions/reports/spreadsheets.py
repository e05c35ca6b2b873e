"""Frames as CSV, in which users' text stays text."""

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf"


def to_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    frame = frame.copy()
    for name, column in frame.items():
        if not holds_numbers(column):
            texts = [value for value in column.dropna().unique() if isinstance(value, str)]
            if defused := {text: f"'{text}" for text in texts if text.startswith(FORMULA_STARTS)}:
                frame[name] = column.replace(defused)
    return frame.to_csv(index=False, lineterminator="\n")
