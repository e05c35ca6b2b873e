"""Turn an upload's tables into one set of records."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import pandas as pd

from admissions.imports.message_log import MessageLog
from admissions.imports.messages import Problem
from admissions.imports.understand import choices, columns, departments, placements, records, steps
from admissions.imports.understand.kinds import Kind
from admissions.imports.understand.lists import ListReader
from admissions.imports.understand.people import PERSON_COLUMNS
from admissions.imports.understand.records import Records
from admissions.imports.understand.survey import KnownTable
from admissions.imports.understand.tables import Table
from modeling.frames import FrameSchema

# Tables of departments come first, since a list in one cell is taken apart by the names of the schools known so far.
# The Ministry's come before the office's own, which then have the last word.
READING_ORDER = {
    Kind.MINISTRY: 0,
    Kind.PROGRAMMES: 1,
    Kind.QUOTAS: 1,
    Kind.CHOICES: 2,
    Kind.PLACEMENTS: 2,
    Kind.STEPS: 2,
    Kind.PEOPLE: 2,
}

FramesByFile = dict[str, list[pd.DataFrame]]


def gather_records(
    tables: list[KnownTable], known_schools: Iterable[str], log: MessageLog, progress: Callable[[float], None]
) -> Records:
    """This empties `tables`, so that each one's cells are freed once it has been read."""
    gathering = _Gathering(known_schools)
    table_count = len(tables)
    tables.sort(key=lambda known: (READING_ORDER[known.kind], known.year or 0))
    while tables:
        known = tables.pop(0)
        try:
            gathering.add_table(known)
        except Problem as problem:
            log.add_problem(problem, known.table.origin)
        progress(1 - len(tables) / table_count)
    return gathering.finish(log)


class _Gathering:
    """The records so far, by the name of their file: what an empty cell means depends on the rest of its file."""

    def __init__(self, known_schools: Iterable[str]) -> None:
        self.schools = set(known_schools)
        self.choices: FramesByFile = defaultdict(list)
        self.placements: FramesByFile = defaultdict(list)
        self.quotas: FramesByFile = defaultdict(list)
        self.programmes: FramesByFile = defaultdict(list)

    def add_table(self, known: KnownTable) -> None:
        table = known.table
        if known.kind == Kind.MINISTRY:
            self._keep(self.programmes, table, departments.read_ministry_table(table))
        elif known.kind == Kind.PROGRAMMES:
            self._keep(self.programmes, table, departments.read_programmes(table, known.year))
        elif known.kind == Kind.QUOTAS:
            self._keep(self.quotas, table, departments.read_quotas(table, known.year))
        else:
            # A table of choices may say where each applicant was placed as well.
            applicants = columns.read_applicants(table, known.year)
            reader = ListReader(self.schools)
            personal_steps = list(steps.STEP_COLUMNS)
            if known.kind == Kind.CHOICES:
                found, personal_steps = choices.read_choices(table, applicants, reader)
                self._keep(self.choices, table, found)
            if personal_steps or any(column in table for column in ("placement", *PERSON_COLUMNS)):
                self._keep(
                    self.placements, table, placements.read_placements(table, applicants, reader, personal_steps)
                )

    def _keep(self, kept: FramesByFile, table: Table, frame: pd.DataFrame) -> None:
        kept[table.origin.file].append(frame)
        if "institution" in table:  # a name that was cut out of a longer cell is less sure
            self.schools.update(frame["institution"].dropna().unique())

    def finish(self, log: MessageLog) -> Records:
        all_choices = [choices.reject_bare_names(frame, log) for frame in _each_file(self.choices)]
        all_placements = [placements.drop_years_not_placed_yet(frame) for frame in _each_file(self.placements)]
        return Records(
            choices=_stack(all_choices, records.CHOICES),
            placements=_stack(all_placements, records.PLACEMENTS),
            quotas=_stack(_each_file(self.quotas), records.QUOTAS),
            programmes=_stack(_each_file(self.programmes), records.PROGRAMMES),
        )


def _each_file(kept: FramesByFile) -> list[pd.DataFrame]:
    return [pd.concat(frames, ignore_index=True) for frames in kept.values()]


def _stack(frames: list[pd.DataFrame], schema: FrameSchema) -> pd.DataFrame:
    if not frames:
        return schema.empty()
    return pd.concat([schema.conform(frame) for frame in frames], ignore_index=True)
