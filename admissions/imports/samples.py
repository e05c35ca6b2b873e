"""The first few rows of each sheet as they were understood, for the preview to show beside what was written."""

import pandas as pd
from msgspec.structs import replace

from admissions.imports.check.identified import IdentifiedRecords
from admissions.imports.understand.records import QUOTA_COLUMNS, RESULT_COLUMNS
from admissions.models.previews import SheetSummary, Understood
from modeling.market import TRAITS

WHO = ("year", "number", "name", "location")
SHOWN = [
    *WHO,
    "high_school",
    "grades",
    "institution",
    "department",
    "placement",
    *RESULT_COLUMNS,
    *QUOTA_COLUMNS,
    *TRAITS,
]
NOWHERE = "–"


def with_understood_rows(sheets: dict[int, SheetSummary], records: IdentifiedRecords) -> list[SheetSummary]:
    """`sheets` are by the id of their origin."""
    last_row = max((sample.row for sheet in sheets.values() for sample in sheet.samples), default=0)
    understood: dict[tuple[int, int], list[tuple[Understood, ...]]] = {}
    for frame in (records.programmes, records.quotas, records.choices, records.placements):
        for record in frame[(frame["row"] <= last_row) & frame["problem"].isna()].to_dict("records"):
            shown_already = understood.setdefault((record["origin_id"], record["row"]), [])
            if "placed" in record:
                record |= {"placement": _placement(record), "institution": None, "department": None}
                record |= dict.fromkeys(WHO if shown_already else ())
            values = (Understood(_column(name), as_text(record.get(name))) for name in SHOWN)
            if shown := tuple(each for each in values if each.value):
                shown_already.append(shown)
    return [
        replace(
            sheet,
            samples=tuple(
                replace(each, understood=tuple(understood.get((origin_id, each.row), ()))) for each in sheet.samples
            ),
        )
        for origin_id, sheet in sheets.items()
    ]


def _placement(record: dict) -> str | None:
    if record["placed"] == 1:
        return f"{record['institution']} {record['department']}"
    return NOWHERE if record["placed"] == 0 or record["means_nowhere"] else None


def _column(name: str) -> str:
    return "applicant" if name == "number" else name


def as_text(value: object) -> str:
    if pd.isna(value):
        return ""
    return value if isinstance(value, str) else f"{value:.10g}"
