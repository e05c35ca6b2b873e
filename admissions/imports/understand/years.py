"""Which year a table is of, when it has no column of years."""

from collections.abc import Mapping

from admissions.catalogue.names import key
from admissions.imports.message_log import MessageLog, Origin
from admissions.imports.messages import Problem
from admissions.imports.understand import cells


class Years:
    """A year in a name yields to a stated one, unless the upload plainly holds several years, each under its name."""

    def __init__(self, origins: list[Origin], stated: int | None, answers: Mapping[str, str], log: MessageLog) -> None:
        self.stated, self.answers, self.log = stated, answers, log
        of_files = {cells.year_in_name(origin.file) for origin in origins} - {None}
        of_sheets = {cells.year_in_name(origin.sheet) for origin in origins} - {None}
        self.holds_several = len(of_files) > 1 or (len(of_sheets) > 1 and stated in of_sheets)

    def of(self, origin: Origin) -> int | None:
        """None, with an error or a question in the log, if it cannot be told."""
        of_sheet, of_file = cells.year_in_name(origin.sheet), cells.year_in_name(origin.file)
        if self.stated and not self.holds_several:
            if {of_sheet, of_file} - {None, self.stated}:
                self.log.add("stated_year", self.stated, origin)
            return self.stated
        if of_sheet and of_file and of_sheet != of_file:
            return self._as_answered(origin, (of_file, of_sheet))
        year = of_sheet or of_file or self.stated
        if year is None:
            self.log.add("no_year", origin=origin)
        return year

    def _as_answered(self, origin: Origin, named: tuple[int, int]) -> int | None:
        try:
            return cells.year(self.answers.get(key(origin.sheet), ""))
        except Problem:
            self.log.ask("which_year", origin.sheet, list(map(str, named)), origin)
            return None
