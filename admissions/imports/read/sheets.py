"""What every format is read into."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct


class Row(Struct, frozen=True, gc=False):
    """`row_number` counts from 1, as a spreadsheet shows it. A file has very many, and a Struct is cheap to make."""

    row_number: int
    cells: list[str]

    def is_blank(self) -> bool:
        return not "".join(self.cells).strip()


@dataclass(frozen=True)
class Sheet:
    """A text file is one sheet with no name. `rows` are streamed: read them once, and before the next sheet."""

    name: str
    rows: Iterator[Row]
    hidden: bool = False
