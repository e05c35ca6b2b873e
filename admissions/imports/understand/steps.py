"""The steps around a decision: paid, attended, the total score, placed, gave up and registered.

Each has a column of its own. But offices also write 缺考, 未繳費 or 放棄入學 in whichever column is at hand, and
then the word says only what it says, and nothing about that column.
"""

import re
from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from admissions.imports.messages import Problem
from admissions.imports.understand import cells, decisions
from admissions.imports.understand.columns import Columns, first_known
from admissions.imports.understand.tables import CellReader, Table, spread_fields
from admissions.models.steps import AFTER_PLACEMENT, BEFORE_DECISION

STEPS = (*BEFORE_DECISION, *AFTER_PLACEMENT)
# The steps that a word can stand for, which are fields of a Result.
STEPS_IN_WORDS = ("paid", "attended", "gave_up")
# Not with three digits after a comma, which to some is a decimal point.
SCORE = re.compile(r"(\d[.,]\d+[Ee]\+0?[0-5]|\d{1,6}(?:\.\d+|,\d{1,2})?) ?分?")
NO_SCORE = "無成績"

_PAID = cells.yes_or_no(yes="繳費 已繳 已繳費 已繳交 免繳 免繳費 paid", no="未繳 未繳費 未繳交 尚未繳費 unpaid notpaid")
_ATTENDED = cells.yes_or_no(yes="到考 已到考 應考 應試 出席 已出席 attended present", no="未到 未出席 缺 缺席")
_ABSENT = cells.yes_or_no(yes="缺 缺席", no="到考 已到考 未缺考 出席")
_GAVE_UP = cells.yes_or_no(yes="放棄 已放棄", no="未放棄 不放棄 就讀 入學 報到 已報到 註冊 已註冊")
_REGISTERED = cells.yes_or_no(
    yes="註冊 已註冊 報到 已報到 入學 已入學 就讀 registered", no="未註冊 未報到 未入學 未就讀 放棄 notregistered"
)


def total(cell: str) -> float | None:
    value = cells.plain(cell)
    if cells.BLANK.fullmatch(value) or value == NO_SCORE:
        return None
    if match := SCORE.fullmatch(value):
        return float(match[1].replace(",", "."))
    raise Problem("bad_score")


def _attended_if_not(cell: str) -> bool | None:
    is_absent = cells.flag(cell, _ABSENT)
    return None if is_absent is None else not is_absent


# By column: the step that it gives, and how its cells are read.
READERS: dict[str, tuple[str, CellReader]] = {
    "paid": ("paid", partial(cells.flag, words=_PAID)),
    "attended": ("attended", partial(cells.flag, words=_ATTENDED)),
    "absent": ("attended", _attended_if_not),
    "total": ("total", total),
    "gave_up": ("gave_up", partial(cells.flag, words=_GAVE_UP)),
    "registered": ("registered", partial(cells.flag, words=_REGISTERED)),
}
STEP_COLUMNS = tuple(READERS)


def unless_a_step(read: CellReader) -> CellReader:
    """A reader that passes over the words for steps, which `read_steps` takes up."""
    return lambda cell: None if decisions.step_alone(cell) else read(cell)


def read_steps(table: Table, step_columns: Iterable[str], other_columns: Iterable[str], slot: int = 0) -> Columns:
    """Those of STEPS that these columns of their own give, or the words in those and in the other columns."""
    step_columns = [column for column in step_columns if column in table]
    steps: Columns = {}

    def take(step: str, values: np.ndarray) -> None:
        if step in steps:
            table.mark(pd.notna(values) & pd.notna(steps[step]) & (values != steps[step]), "contrary_steps")
            values = first_known(steps[step], values)
        steps[step] = values

    for column in step_columns:
        step, read = READERS[column]
        take(step, table.read_column(column, unless_a_step(read), slot))
    for column in [*step_columns, *(column for column in other_columns if column in table)]:
        words = table.read_column(column, decisions.step_alone, slot)
        if pd.notna(words).any():
            for step, values in spread_fields(words, STEPS_IN_WORDS).items():
                take(step, values)
    return steps
