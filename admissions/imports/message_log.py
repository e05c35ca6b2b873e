"""Collects an import's messages. Each has a file, a sheet and a row, and repeats fold into a count."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from admissions.imports.messages import CONFLICTS, ERRORS, QUESTIONS, Problem
from admissions.models.previews import Example, Message, Question

MOST_EXAMPLES = 100  # of each message, in a preview
MOST_ROWS = 200_000  # in the download of them all
LONGEST_QUOTATION = 300


@dataclass(frozen=True)
class Origin:
    """A file, or one sheet of it. Records say where they came from by its `id`."""

    id: int
    file: str
    sheet: str


WHOLE_UPLOAD = Origin(id=0, file="", sheet="")


def files_of(records: pd.DataFrame, origins: list[Origin]) -> pd.Series:
    """The name of the file that each record came from."""
    return records["origin_id"].map({origin.id: origin.file for origin in origins})


class MessageLog:
    def __init__(self) -> None:
        self.origins = [WHOLE_UPLOAD]  # by id
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[Example]] = defaultdict(list)
        self.questions: dict[str, Question] = {}  # by what was written

    def new_origin(self, file: str, sheet: str = "") -> Origin:
        origin = Origin(len(self.origins), file, sheet)
        self.origins.append(origin)
        return origin

    def add(self, code: str, value: object = "", origin: Origin = WHOLE_UPLOAD, row: int | None = None) -> None:
        self._counts[code] += 1
        self._add_example(code, value, origin, row)

    def ask(
        self,
        code: str,
        written: str,
        likely: Sequence[str],
        origin: Origin,
        row: int | None = None,
        others: Sequence[str] = (),
    ) -> None:
        self.add(code, written, origin, row)
        self.questions[written] = Question(
            code, written, tuple(likely), tuple(each for each in others if each not in likely)
        )

    def add_problem(self, problem: Problem, origin: Origin) -> None:
        self.add(problem.code, problem.value, origin, problem.row)

    def add_records(self, code: str, records: pd.DataFrame, quoting: str) -> None:
        """A message for each row of a sheet that these records came from. `quoting` names the column of its value."""
        if records.empty:
            return
        one_for_each_row = records.drop_duplicates(["origin_id", "row"])
        self._counts[code] += len(one_for_each_row)
        first = one_for_each_row.head(MOST_ROWS)
        for origin_id, row, value in zip(first["origin_id"], first["row"], first[quoting], strict=True):
            self._add_example(code, value, self.origins[origin_id], int(row))

    def add_unreadable(self, records: pd.DataFrame) -> None:
        """The `problem` of each record that has one."""
        for code, with_that_problem in records.groupby("problem"):
            self.add_records(str(code), with_that_problem, quoting="problem_value")

    def _add_example(self, code: str, value: object, origin: Origin, row: int | None) -> None:
        examples = self._examples[code]
        if len(examples) < MOST_ROWS:
            examples.append(Example(origin.file, origin.sheet, row, str(value)[:LONGEST_QUOTATION]))

    @property
    def has_errors(self) -> bool:
        """Or open questions, which stop an upload just the same."""
        return any(code in ERRORS or code in QUESTIONS for code in self._counts)

    @property
    def has_conflicts(self) -> bool:
        return any(code in CONFLICTS for code in self._counts)

    def messages(self, most_examples: int = MOST_EXAMPLES) -> tuple[Message, ...]:
        return tuple(
            Message(code, count, tuple(self._examples[code][:most_examples])) for code, count in self._counts.items()
        )
