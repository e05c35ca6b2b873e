"""What is stored with an upload: what the office said about it, and what importing it would do."""

from typing import Literal, get_args

from msgspec import Struct

# What to do with what is stored but not in the files: keep it, remove the choices that these applicants no longer
# have, or remove those and every other applicant of the year.
Removal = Literal["", "lists", "year"]
REMOVALS: tuple[Removal, ...] = get_args(Removal)


class UploadOptions(Struct, frozen=True):
    """`overwrite` lets files replace corrections made by hand; `headers` maps unrecognised headers to columns.

    `partial_intake` says that a file of people who were placed with us does not name all of them.
    """

    year: int | None = None
    institution: str = ""
    skip_conflicts: bool = False
    remove: Removal = ""
    overwrite: bool = False
    headers: dict[str, str] = {}
    partial_intake: bool = False


class HeaderMeaning(Struct, frozen=True, array_like=True):
    """A header as written, and the column that it was taken as; empty if it was not used."""

    header: str
    column: str


class SheetSummary(Struct, frozen=True):
    """How one sheet was read. `kind` is empty where it could not be told."""

    file: str
    sheet: str
    rows: int
    kind: str
    headers: tuple[HeaderMeaning, ...]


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
