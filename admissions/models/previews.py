"""What is stored with an upload: what the office said about it, and what importing it would do."""

from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

# What to do with what is stored but not in the files: keep it, remove the choices that these applicants no longer
# have, or remove those and every other applicant of the year.
Removal = Literal["", "lists", "year"]
REMOVALS: tuple[Removal, ...] = get_args(Removal)


AS_WRITTEN = "new"


def sheet_label(file: str, sheet: str) -> str:
    """What the preview calls a sheet. A text file's has no name of its own."""
    return f"{file} {sheet}".strip()


class UploadOptions(Struct, frozen=True):
    """`overwrite` lets files replace corrections made by hand; `headers` maps unrecognised headers to columns.

    `partial_intake` says that a file of people who were placed with us does not name all of them. `answers` say
    what a name or a word in the files means, or AS_WRITTEN that it is no slip. `sheet_headers` are `headers` for one
    sheet only, by its `sheet_label`, and are not remembered. A score sheet can `replace_scores` of an earlier one.
    """

    year: int | None = None
    institution: str = ""
    skip_conflicts: bool = False
    remove: Removal = ""
    overwrite: bool = False
    headers: dict[str, str] = {}
    partial_intake: bool = False
    answers: dict[str, str] = {}
    sheet_headers: dict[str, dict[str, str]] = {}
    replace_scores: bool = False


class HeaderMeaning(Struct, frozen=True, array_like=True):
    """A header as written, and the column that it was taken as; empty if it was not used."""

    header: str
    column: str


class Understood(Struct, frozen=True, array_like=True):
    """One value of a record."""

    column: str
    value: str


class WrittenCell(Struct, frozen=True, array_like=True):
    """A cell that is not empty, under its header."""

    header: str
    text: str


class SampleRow(Struct, frozen=True):
    """A row's cells as `written`, and the records that it was `understood` as: none if it has a problem."""

    row: int
    written: tuple[WrittenCell, ...]
    understood: tuple[tuple[Understood, ...], ...] = ()


class SheetSummary(Struct, frozen=True):
    """How one sheet was read. `kind` is empty where it could not be told.

    `from_name` is what its name stands for. The `samples` are dropped with the files, since they may be of people
    who are not stored.
    """

    file: str
    sheet: str
    rows: int
    kind: str
    headers: tuple[HeaderMeaning, ...]
    from_name: tuple[Understood, ...] = ()
    samples: tuple[SampleRow, ...] = ()

    @property
    def label(self) -> str:
        return sheet_label(self.file, self.sheet)

    @property
    def header_texts(self) -> list[str]:
        return [meaning.header for meaning in self.headers]


class Question(Struct, frozen=True):
    """Something `written` in the files that the office can explain, with the `likely` answers first and then `others`."""

    code: str
    written: str
    likely: tuple[str, ...]
    others: tuple[str, ...]


class NewNames(Struct, frozen=True):
    """Every school, extra quota and department of ours that the upload would add."""

    schools: tuple[str, ...] = ()
    pools: tuple[str, ...] = ()
    departments: tuple[str, ...] = ()


class Example(Struct, frozen=True):
    """One place where a message applies, with the value that it quotes."""

    file: str
    sheet: str
    row: int | None
    value: str


class Message(Struct, frozen=True):
    """One kind of error, conflict or note, with how often it arose and the first examples."""

    code: str
    count: int
    examples: tuple[Example, ...]


class AllMessages(Struct, frozen=True):
    messages: tuple[Message, ...]


class CatalogueCounts(Struct, frozen=True):
    """Departments of the catalogue."""

    added: int
    changed: int


class RowCounts(Struct, frozen=True):
    """Rows of one table."""

    added: int
    changed: int
    removed: int


class NotInFiles(Struct, frozen=True):
    """What is stored but not in the files: `choices` of applicants who are in them, and other `applicants`."""

    choices: int
    applicants: int


class Replacement(Struct, frozen=True):
    """A stored value that the files change. `what` names the applicant, the department or both."""

    what: str
    column: str
    old: str
    new: str


class YearSummary(Struct, frozen=True):
    """What changes in one year, with the first few values `replaced` and choices `removed`.

    `skipped` applicants have conflicts, and are in none of the counts.
    """

    year: int
    applicants: RowCounts
    choices: RowCounts
    quotas: RowCounts
    skipped: int
    absent: NotInFiles
    replaced: tuple[Replacement, ...]
    removed: tuple[str, ...]


class Preview(Struct, frozen=True):
    """What importing would do, or did. A `blocked` upload cannot be confirmed."""

    blocked: bool
    institution: str
    sheets: tuple[SheetSummary, ...]
    messages: tuple[Message, ...]
    years: tuple[YearSummary, ...]
    catalogue: CatalogueCounts
    questions: tuple[Question, ...] = ()
    new: NewNames = NewNames()

    def without_samples(self) -> Preview:
        return replace(self, sheets=tuple(replace(sheet, samples=()) for sheet in self.sheets), questions=())
