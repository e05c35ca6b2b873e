"""A workbook's typed values as the text that a person sees in their cells."""

import re

# A spreadsheet keeps fifteen digits of a number, and turns any further ones into zeros.
FIRST_INEXACT_NUMBER = 1e15
# A number format such as 00000000, perhaps followed by padding or by a section for negative numbers.
ZERO_PADDED_FORMAT = re.compile(r"(?P<zeros>0+)(?:_.|\\? |;.*)*")


def as_text(value: object, number_format: str | None) -> str:
    """A whole number keeps the leading zeros that its format shows."""
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float) or value != int(value):
        return str(value)
    if abs(value) >= FIRST_INEXACT_NUMBER:
        return f"{value:.5E}"  # so that it is refused as an exam number that has lost digits
    padded = ZERO_PADDED_FORMAT.fullmatch(number_format or "")
    width = len(padded["zeros"]) if padded else 0
    return str(int(value)).zfill(width)
