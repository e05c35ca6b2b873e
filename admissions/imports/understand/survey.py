"""Go through an upload's files: find each sheet's table, and tell its kind and its year."""

from dataclasses import dataclass, field

from admissions.imports import limits
from admissions.imports.message_log import MessageLog, Origin
from admissions.imports.messages import Problem
from admissions.imports.read.files import read_sheets
from admissions.imports.understand import cells, kinds
from admissions.imports.understand.find_table import find_table
from admissions.imports.understand.headers import Vocabulary
from admissions.imports.understand.kinds import Kind
from admissions.imports.understand.tables import Table
from admissions.models.previews import HeaderMeaning, SheetSummary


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
    """Add each file in turn. `tables` go on to the next step, and `sheets` tell the preview how each was taken."""

    log: MessageLog
    vocabulary: Vocabulary
    stated_year: int | None
    tables: list[KnownTable] = field(default_factory=list)
    sheets: list[SheetSummary] = field(default_factory=list)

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
                table = find_table(sheet, origin, self.vocabulary, self._rows_left())
                if table is None:
                    continue
                if not table.columns:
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
        return limits.ROWS - sum(sheet.rows for sheet in self.sheets)

    def _account_for(self, unused: list[UnusedSheet], file_has_table: bool) -> None:
        for sheet in unused:
            if sheet.table is None or file_has_table:
                self.log.add("ignored_sheet", origin=sheet.origin)
            else:
                self._add_table(sheet.table)  # to be refused, with its headers on offer for mapping

    def _add_table(self, table: Table) -> None:
        origin = table.origin
        headers = _header_meanings(table)
        kind = self._tell_kind(table)
        kind_name = kind.value if kind else ""
        self.sheets.append(SheetSummary(origin.file, origin.sheet, table.row_count, kind_name, headers))
        if kind is None:
            return
        year = cells.year_in_name(origin.sheet) or cells.year_in_name(origin.file) or self.stated_year
        if year is None and "year" not in table and kind not in kinds.KINDS_WITHOUT_YEAR:
            self.log.add("no_year", origin=origin)
            return
        self.tables.append(KnownTable(table, kind, year))

        ignored_headers = [meaning.header for meaning in headers if not meaning.column]
        if ignored_headers and kind != Kind.MINISTRY:  # the Ministry's tables always have many
            self.log.add("ignored_columns", ", ".join(ignored_headers), origin)
        for row_number in table.ignored_row_numbers:
            self.log.add("ignored_row", origin=origin, row=row_number)

    def _tell_kind(self, table: Table) -> Kind | None:
        kinds.settle_enrolled_or_placement(table)
        try:
            return kinds.kind_of(table)
        except Problem as problem:
            self.log.add_problem(problem, table.origin)
            return None


def _header_meanings(table: Table) -> tuple[HeaderMeaning, ...]:
    """Each distinct header once."""
    columns_by_header = {header: table.column_at.get(index, "") for index, header in enumerate(table.headers) if header}
    return tuple(HeaderMeaning(header, column) for header, column in columns_by_header.items())
