"""Words for steps that stand in a column which is otherwise not used."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from admissions.imports.understand import decisions
from admissions.imports.understand.headers import TIE_BREAKS
from admissions.imports.understand.tables import Table, holds_scores, where_true

# To have missed one of 學測's papers is not to have stayed away from us.
EXAM_SUBJECT = re.compile("學測|級分|英聽|國文|英文|數學|數[ABＡＢ]|社會|自然")
ABSENT, GAVE_UP = "缺考", "放棄入學"


def take_steps_from_unused(table: Table) -> list[tuple[str, str]]:
    """Moves them to their own columns. Returns the code of a note, and the header, for each column that had any."""
    searched = table.unused | {
        index: table.columns[column][0] for index, column in table.column_at.items() if column in TIE_BREAKS
    }
    table.unused = {}

    def take(column: str, word: str, says_so: Callable[[str], bool]) -> Iterator[str]:
        for index, column_cells in searched.items():
            is_said = where_true(column_cells, says_so)
            if is_said.any() and not EXAM_SUBJECT.search(table.headers[index]):
                so_far = table.columns.get(column, [np.full(table.row_count, "", dtype=object)])
                table.columns[column] = [np.where(is_said, word, so_far[0]), *so_far[1:]]
                yield table.headers[index]

    notes = [("gave_up_elsewhere", header) for header in take("gave_up", GAVE_UP, _says_gave_up)]
    if holds_scores(table.indexes_of):  # anywhere else, 缺考 may be about another exam than ours
        notes += [("absent_elsewhere", header) for header in take("absent", ABSENT, _says_absent)]
    return notes


def _says_absent(cell: str) -> bool:
    said = decisions.step_alone(cell)
    return said is not None and said.attended is False


def _says_gave_up(cell: str) -> bool:
    said = decisions.step_alone(cell)
    return said is not None and bool(said.gave_up)
