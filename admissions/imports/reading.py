"""Read an upload's files into four tidy frames, in which each row remembers its file, sheet and row."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.read.files import read_sheets
from admissions.imports.report import Report
from admissions.imports.understand import cells, layouts
from admissions.imports.understand.headers import Vocabulary
from admissions.imports.understand.lists import ListReader
from admissions.imports.understand.tables import Table, find_table
from modeling.market import TRAITS

TEXT, NUMBER = object, float
ORIGIN = {"source": int, "row": int, "problem": TEXT, "value": TEXT, "institution": TEXT, "department": TEXT}
PERSON = {"year": NUMBER, "number": TEXT, "name": TEXT, "location": TEXT}
RESULT = {"decision": TEXT, "position": NUMBER, "pool": TEXT, "offered": NUMBER, "enrolled": NUMBER}
SEATS = dict.fromkeys(("quota", "waitlist", "last_reached"), NUMBER)
SCHEMAS: dict[str, dict[str, Any]] = {
    "choices": ORIGIN | PERSON | RESULT | {"whole": bool},
    "placements": ORIGIN | PERSON | {"placed": NUMBER},
    "quotas": ORIGIN | {"year": NUMBER} | SEATS,
    "programmes": ORIGIN | dict.fromkeys(TRAITS, TEXT),
}


@dataclass
class Reading:
    report: Report
    vocabulary: Vocabulary
    year: int | None
    sheets: list[dict[str, Any]] = field(default_factory=list)
    tables: list[tuple[Table, str, int | None]] = field(default_factory=list)
    rows: int = 0

    def open(self, name: str, content: bytes) -> None:
        """Find the tables in one file."""
        source, found, unused = self.report.source(name), 0, []
        try:
            for sheet in read_sheets(content, self.vocabulary.count):
                source = self.report.source(name, sheet.name)
                table = None if sheet.hidden else find_table(sheet, source, self.vocabulary, limits.ROWS - self.rows)
                if table and len(table.rows) and table.columns:
                    found += 1
                    self._add(table)
                elif sheet.hidden or (table and not table.columns):
                    unused.append((source, table))
        except Problem as problem:
            self.report.add(problem.code, problem.value, source, problem.row)
            return
        for source, table in unused:
            if table and len(table.rows) and not found:
                self._add(table)  # to be refused, with its headers on offer for mapping
            else:
                self.report.add("ignored_sheet", source=source)
        if not found and not any(table and len(table.rows) for _, table in unused):
            self.report.add("empty", source=source)

    def _add(self, table: Table) -> None:
        file, sheet = self.report.sources[table.source]
        headers = {header: table.meanings.get(i, "") for i, header in enumerate(table.headers) if header}
        entry = {"file": file, "sheet": sheet, "rows": len(table.rows), "kind": "", "headers": list(headers.items())}
        self.sheets.append(entry)
        self.rows += len(table.rows)
        try:
            entry["kind"] = kind = layouts.kind_of(table)
            year = cells.year_in_name(sheet) or cells.year_in_name(file) or self.year
            if year is None and "year" not in table and kind not in ("programmes", "ministry"):
                raise Problem("no_year")
        except Problem as problem:
            self.report.add(problem.code, problem.value, table.source)
            return
        self.tables.append((table, kind, year))
        if kind != "ministry" and (ignored := [header for header, column in headers.items() if not column]):
            self.report.add("ignored_columns", ", ".join(ignored), table.source)
        for row in table.skipped:
            self.report.add("ignored_row", source=table.source, row=row)

    def frames(self, known_schools: Iterable[str], done: Callable[[float], None]) -> dict[str, pd.DataFrame]:
        """Catalogues come first, the Ministry's before the office's own: lists are read with their schools' names."""
        found: dict[str, dict[str, list[pd.DataFrame]]] = {name: {} for name in SCHEMAS}
        schools, total = set(known_schools), len(self.tables)
        self.tables.sort(
            key=lambda entry: (entry[1] != "ministry", entry[1] not in ("programmes", "quotas"), entry[2] or 0)
        )
        while self.tables:
            table, kind, year = self.tables.pop(0)
            try:
                tidy = self._tidy(table, kind, year, schools)
            except Problem as problem:
                self.report.add(problem.code, problem.value, table.source)
                continue
            for name, frame in tidy.items():
                found[name].setdefault(self.report.sources[table.source][0], []).append(frame)
                if "institution" in table:
                    schools |= set(frame["institution"].dropna().unique())
            done(1 - len(self.tables) / total)
        finish = {"choices": self._reject_bare, "placements": _settle_empty}
        return {
            name: _stack(
                SCHEMAS[name], [finish.get(name, lambda f: f)(pd.concat(f, ignore_index=True)) for f in files.values()]
            )
            for name, files in found.items()
        }

    def _tidy(self, table: Table, kind: str, year: int | None, schools: set[str]) -> dict[str, pd.DataFrame]:
        if kind == "quotas":
            return {"quotas": layouts.quotas(table, year)}
        if kind in ("ministry", "programmes"):
            return {"programmes": layouts.ministry(table) if kind == "ministry" else layouts.programmes(table)}
        person, reader = layouts.people(table, year), ListReader(schools)
        placed = {"placements": layouts.placements(table, person, reader)} if "placement" in table else {}
        return placed | ({"choices": layouts.choices(table, person, reader)} if kind == "choices" else {})

    def _reject_bare(self, choices: pd.DataFrame) -> pd.DataFrame:
        """Where results are written after the names, a name with none was rejected, once its department's are out.

        They are all out if most choices show one and no interview date is left.
        """
        inline, decided = choices["inline"].eq(True), choices["decision"].notna()
        if not (inline & decided).any():
            return choices
        pending = choices["pending"].eq(True)
        out = decided.groupby([choices["institution"], choices["department"]], dropna=False).transform("any")
        bare = inline & ~decided & ~pending & (out | (decided[inline].mean() > 0.5 and not pending.any()))
        if bare.any():
            self.report.add(
                "bare_rejected", bare.sum(), self.report.source(self.report.sources[choices["source"].iloc[0]][0])
            )
        return choices.assign(decision=choices["decision"].astype(object).mask(bare, "rejected"))


def _settle_empty(placements: pd.DataFrame) -> pd.DataFrame:
    """An empty placement means nowhere, but not in a year for which the file has placed nobody yet."""
    started = placements["placed"].notna().groupby(placements["year"], dropna=False).transform("any")
    return placements[started | placements["problem"].notna()]


def _stack(schema: dict[str, Any], frames: list[pd.DataFrame]) -> pd.DataFrame:
    shaped = [frame.reindex(columns=list(schema)).astype(schema) for frame in frames or [pd.DataFrame()]]
    return pd.concat(shaped, ignore_index=True)
