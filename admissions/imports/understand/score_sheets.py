"""What is particular to one department's score sheet: it need not name the department, nor even have a header."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read.sheets import Row, Sheet
from admissions.imports.understand import cells
from admissions.imports.understand.headers import TIE_BREAKS
from admissions.imports.understand.tables import Table
from admissions.models import Choice, Department, DepartmentCode, Quota

# All that such a sheet is read for.
SHEET_COLUMNS = (
    *("applicant", "total", *TIE_BREAKS, "rank", "position", "decision", "attended", "absent", "paid"),
    *("pool", "pool_decision", "pool_position", "year", "department", "code"),
)


@dataclass(frozen=True)
class SheetOwner:
    """The department and the year that a score sheet is for. Nothing else can be changed through it."""

    department: Department
    year: int
    numbers: set[str]  # of its applicants
    pools: set[str]
    known_codes: set[str]  # the year's, of any department

    @classmethod
    def load(cls, department: Department, year: int) -> SheetOwner:
        applications = Choice.objects.filter(department=department, year=year)
        quotas = Quota.in_force().filter(department=department, year=year)
        return cls(
            department,
            year,
            numbers=set(applications.values_list("applicant__number", flat=True)),
            pools={*applications.values_list("pool", flat=True), *quotas.values_list("pool", flat=True)} - {""},
            known_codes=set(DepartmentCode.objects.filter(year=year).values_list("code", flat=True)),
        )

    def with_header(self, sheet: Sheet) -> Sheet:
        """A sheet that begins with one of our applicants gets a header, in which the other columns are #2, #3 and so on."""
        rows = (row for row in sheet.rows if not row.is_blank())
        if (first := next(rows, None)) is None:
            return sheet
        top = [first]
        written = first.cells[: limits.COLUMNS]
        if found := [index for index, cell in enumerate(written) if self._is_applicant(cell)]:
            # Of two that fit, the later: a running number comes before an exam number.
            headers = ["applicant" if index == found[-1] else f"#{index + 1}" for index in range(len(written))]
            top.insert(0, Row(0, headers))
        return replace(sheet, rows=chain(top, rows))

    def _is_applicant(self, cell: str) -> bool:
        try:
            return cells.exam_number(cell) in self.numbers
        except Problem:
            return False

    def name_in(self, table: Table) -> None:
        """Where the table names no department, or has only one code that nobody has explained, it is this one's."""
        written = set(table.columns["department"][0]) if "department" in table else set()
        codes = set(map(cells.department_code, written))
        if not any(written) or (len(codes) == 1 and codes.isdisjoint({None, *self.known_codes})):
            names = {"institution": self.department.institution.name, "department": self.department.name}
            table.columns |= {column: [np.full(table.row_count, name, dtype=object)] for column, name in names.items()}
