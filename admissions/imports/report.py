"""Collects an import's messages. Each has a file, a sheet and a row, and repeats fold into a count."""

from typing import Any

import pandas as pd

from admissions.imports.messages import CONFLICTS, ERRORS

EXAMPLES = 100


class Report:
    def __init__(self) -> None:
        self.sources: list[tuple[str, str]] = [("", "")]  # file and sheet; frames refer to them by position
        self.messages: dict[str, dict[str, Any]] = {}

    def source(self, file: str, sheet: str = "") -> int:
        self.sources.append((file, sheet))
        return len(self.sources) - 1

    def add(self, code: str, value: object = "", source: int = 0, row: int | None = None, count: int = 1) -> None:
        message = self.messages.setdefault(code, {"code": code, "count": 0, "examples": []})
        message["count"] += count
        if len(message["examples"]) < EXAMPLES:
            file, sheet = self.sources[source]
            message["examples"].append({"file": file, "sheet": sheet, "row": row, "value": str(value)[:300]})

    def add_rows(self, code: str, rows: pd.DataFrame, value: str) -> None:
        """A message for each distinct row of a frame with `source` and `row`, quoting its column `value`."""
        rows = rows.drop_duplicates(["source", "row"])
        for source, row, quoted in rows[["source", "row", value]].head(EXAMPLES).itertuples(index=False):
            self.add(code, quoted, int(source), int(row), count=0)
        if len(rows):
            self.messages[code]["count"] += len(rows)

    def add_cell_problems(self, rows: pd.DataFrame) -> None:
        for code, group in rows.groupby("problem"):
            self.add_rows(str(code), group, "value")

    @property
    def has_errors(self) -> bool:
        return any(code in ERRORS for code in self.messages)

    @property
    def has_conflicts(self) -> bool:
        return any(code in CONFLICTS for code in self.messages)
