"""Go through an upload's files: find each sheet's table, and tell its kind and its year."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from admissions.imports import limits
from admissions.imports.message_log import MessageLog, Origin
from admissions.imports.messages import Problem
from admissions.imports.read.files import read_sheets
from admissions.imports.read.sheets import Row
from admissions.imports.understand import cells, kinds
from admissions.imports.understand.find_table import find_table
from admissions.imports.understand.headers import Vocabulary
from admissions.imports.understand.kinds import Kind
from admissions.imports.understand.remarks import take_steps_from_unused
from admissions.imports.understand.reshape import reshape
from admissions.imports.understand.score_sheets import SheetOwner
from admissions.imports.understand.tables import Table
from admissions.imports.understand.years import Years
from admissions.models.previews import (
    HeaderMeaning,
    SampleRow,
    SheetSummary,
    Understood,
    UploadOptions,
    WrittenCell,
    sheet_label,
)

MOST_SAMPLED = 40  # sheets


@dataclass(frozen=True)
class KnownTable:
    """A table that can be turned into records. `year` is for one that has no column of years."""

    table: Table
    kind: Kind
    year: int | None


@dataclass(frozen=True)
class UnusedSheet:
    """A hidden sheet, or one with no known header. `table` is there if it is visible and has rows."""

    origin: Origin
    table: Table | None = None


@dataclass
class Survey:
    """Add each file in turn. `sheets` tell the preview how each was taken, by the id of its origin."""

    log: MessageLog
    vocabulary: Vocabulary
    options: UploadOptions
    answers: Mapping[str, str]
    owner: SheetOwner | None
    sheets: dict[int, SheetSummary] = field(default_factory=dict)
    _tables: list[KnownTable] = field(default_factory=list)

    def add_file(self, name: str, content: bytes) -> None:
        origin = self.log.new_origin(name)
        sheets_before = len(self.sheets)
        unused = []
        try:
            for sheet in read_sheets(content, self.vocabulary.count):
                origin = self.log.new_origin(name, sheet.name)
                if sheet.hidden:
                    unused.append(UnusedSheet(origin))
                    continue
                sheet = self.owner.with_header(sheet) if self.owner else sheet
                its_own_headers = self.options.sheet_headers.get(sheet_label(name, sheet.name), {})
                table = find_table(sheet, origin, self.vocabulary.with_mapped(its_own_headers), self._rows_left())
                if table is None:
                    continue
                if not table.columns or (self.owner and "applicant" not in table):
                    unused.append(UnusedSheet(origin, table if table.row_count else None))
                elif table.row_count:
                    self._add_table(table)
        except Problem as problem:
            self.log.add_problem(problem, origin)
            return
        self._account_for(unused, file_has_table=len(self.sheets) > sheets_before)
        if len(self.sheets) == sheets_before:
            # A sheet that was passed over is the likeliest place for the data that the office meant.
            self.log.add("empty", origin=unused[-1].origin if unused else origin)

    def _rows_left(self) -> int:
        return limits.ROWS - sum(sheet.rows for sheet in self.sheets.values())

    def _account_for(self, unused: list[UnusedSheet], file_has_table: bool) -> None:
        for sheet in unused:
            if sheet.table is None or file_has_table:
                self.log.add("ignored_sheet", origin=sheet.origin)
            else:
                self._add_table(sheet.table)  # to be refused, with its headers on offer for mapping

    def _add_table(self, table: Table) -> None:
        origin, headers, rows = table.origin, _header_meanings(table), table.row_count
        for code, header in take_steps_from_unused(table):
            self.log.add(code, header, origin)
        reshape(table, self.answers)
        if self.owner and "applicant" in table:
            self.owner.name_in(table)
        kind = self._tell_kind(table)
        from_name = tuple(Understood(*pair) for pair in table.from_sheet_name.items())
        samples = tuple(_sample(table, row) for row in table.first_rows) if len(self.sheets) < MOST_SAMPLED else ()
        self.sheets[origin.id] = SheetSummary(
            origin.file, origin.sheet, rows, kind.value if kind else "", headers, from_name, samples
        )
        if kind is None:
            return
        self._tables.append(KnownTable(table, kind, year=None))

        ignored_headers = [meaning.header for meaning in headers if not meaning.column]
        if ignored_headers and kind != Kind.MINISTRY:  # the Ministry's tables always have many
            self.log.add("ignored_columns", ", ".join(ignored_headers), origin)
        for code, row_numbers in [("ignored_row", table.ignored_row_numbers), ("hidden_row", table.hidden_row_numbers)]:
            for row_number in row_numbers:
                self.log.add(code, origin=origin, row=row_number)

    def take_tables(self) -> list[KnownTable]:
        """Those whose year is known, or that need none. The survey lets go of them."""
        tables, self._tables = self._tables, []
        labels = {sheet_label(origin.file, origin.sheet) for origin in self.log.origins}
        for label in self.options.sheet_headers.keys() - labels:
            self.log.add("no_such_sheet", label)
        needs_year = [known for known in tables if _needs_a_year(known)]
        years = Years([known.table.origin for known in needs_year], self.options.year, self.answers, self.log)
        dated = [replace(known, year=year) for known in needs_year if (year := years.of(known.table.origin))]
        return [known for known in tables if not _needs_a_year(known)] + dated

    def _tell_kind(self, table: Table) -> Kind | None:
        kinds.settle_enrolled_or_placement(table)
        try:
            return kinds.kind_of(table)
        except Problem as problem:
            self.log.add_problem(problem, table.origin)
            return None


def _needs_a_year(known: KnownTable) -> bool:
    """A catalogue needs one only for its codes."""
    is_timeless = known.kind == Kind.MINISTRY or (known.kind == Kind.PROGRAMMES and "code" not in known.table)
    return not is_timeless and "year" not in known.table


def _sample(table: Table, row: Row) -> SampleRow:
    pairs = zip_longest(table.headers, row.cells[: limits.COLUMNS], fillvalue="")
    return SampleRow(
        row.row_number,
        tuple(WrittenCell(header, cells.tidy(cell)[: limits.TEXT]) for header, cell in pairs if cell.strip()),
    )


def _header_meanings(table: Table) -> tuple[HeaderMeaning, ...]:
    """Each distinct header once."""
    columns_by_header = {header: table.column_at.get(index, "") for index, header in enumerate(table.headers) if header}
    return tuple(HeaderMeaning(header, column) for header, column in columns_by_header.items())
