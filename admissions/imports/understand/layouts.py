"""Tell from its columns what a table holds, and turn it into tidy frames."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from admissions.catalogue import taiwan
from admissions.imports import limits
from admissions.imports.messages import Problem
from admissions.imports.understand import cells, decisions
from admissions.imports.understand.headers import PER_CHOICE
from admissions.imports.understand.lists import Listed, ListReader
from admissions.imports.understand.tables import Table

ABOUT_APPLICANTS = ("name", "location", "decision", "position", "offered", "enrolled", "placement")
TRAITS: dict[str, Callable[[str], Any]] = {
    "college": cells.text,
    "domain": cells.text,
    "subdomain": cells.subdomain,
    "city": cells.city,
    "sector": cells.sector,
    "kind": cells.kind,
}
NOWHERE = re.compile(r"無|沒有|未獲?分發|未錄取|落榜|放棄|nowhere|not placed|unplaced", re.IGNORECASE)


def kind_of(table: Table) -> str:
    """choices, placements, quotas, programmes or ministry. Raises Problem if a column is missing or repeated."""
    if "applicant" in table and "enrolled" in table and "placement" not in table:
        # 分發結果 is yes or no beside one department, and elsewhere names a place.
        one_each = len(table.columns["enrolled"]) == len(table.columns.get("department", ()))
        if not one_each or any(re.search("大學|學院", cell) for cell in pd.unique(table.columns["enrolled"][0])):
            table.columns["placement"] = table.columns.pop("enrolled")
    if "applicant" in table:
        kind = "placements" if "placement" in table and "department" not in table else "choices"
    elif any(column in table for column in ABOUT_APPLICANTS):
        raise Problem("missing_column", "applicant")
    elif any(column in table for column in ("quota", "waitlist", "last_reached")):
        kind = "quotas"
    elif "field_code" in table:
        kind = "ministry"
    elif any(column in table for column in TRAITS) or (
        len(table.headers) == len(table.meanings) and "year" not in table
    ):
        kind = "programmes"
    else:
        raise Problem("missing_column", "applicant / quota" if "department" in table else "applicant")
    needed = {"choices": ["department"], "placements": [], "quotas": ["department", "quota"]}
    for column in needed.get(kind, ["institution", "department"]):
        if column not in table:
            raise Problem("missing_column", column)
    for column, found in table.columns.items():
        expected = len(table.columns["department"]) if kind == "choices" and column in PER_CHOICE else 1
        if len(found) != expected:
            raise Problem("repeated_column", column if len(found) > expected else "department")
    return kind


def _names(table: Table, slot: int = 0, optional: bool = False) -> dict[str, np.ndarray]:
    names = {column: table.parse(column, cells.text, slot) for column in ("institution", "department")}
    missing = np.array([pd.isna(values) for column, values in names.items() if column in table])
    table.mark(missing.any(axis=0) & ~(missing.all(axis=0) & optional), "no_department")
    return names


def _refuse_extra_cells(table: Table) -> None:
    for column in table.unheaded:
        table.mark(table.read(column, lambda cell: bool(cell.strip())).astype(bool), "extra_cells", column)


def _years(table: Table, year: int | None) -> Any:
    return table.parse("year", cells.year) if "year" in table else year


def quotas(table: Table, year: int | None) -> pd.DataFrame:
    _refuse_extra_cells(table)
    names = _names(table)
    numbers = {column: table.parse(column, cells.count) for column in ("quota", "waitlist", "last_reached")}
    return table.frame(year=_years(table, year), **names, **numbers)


def programmes(table: Table) -> pd.DataFrame:
    _refuse_extra_cells(table)
    return table.frame(**_names(table), **{column: table.parse(column, read) for column, read in TRAITS.items()})


def ministry(table: Table) -> pd.DataFrame:
    """A row for each department. The file has one for each degree level; the bachelor's speaks for the rest."""
    traits = {column: table.parse(column, read) for column, read in TRAITS.items()}
    traits["subdomain"] = table.parse("field_code", cells.subdomain_of_code)
    traits["domain"] = np.array([code and taiwan.DOMAINS[code[:2]] for code in traits["subdomain"]], dtype=object)
    if "school_code" in table:
        traits["sector"] = table.parse("school_code", cells.sector_of_code)
    graduate = table.parse("degree", lambda cell: not re.search("學士|四技", cell))
    frame = table.frame(**_names(table), **traits, graduate=graduate).sort_values(["graduate", "subdomain", "city"])
    return frame[frame["problem"].notna() | ~frame.duplicated(["institution", "department"])].drop(columns="graduate")


def people(table: Table, year: int | None) -> dict[str, Any]:
    return {
        "year": _years(table, year),
        "number": table.parse("applicant", cells.exam_number),
        "name": table.parse("name", cells.text),
        "location": table.parse("location", cells.text),
    }


def placements(table: Table, person: dict[str, Any], reader: ListReader) -> pd.DataFrame:
    """`placed` is 1 with a department, 0 where the cell says nowhere, and NaN where it is empty."""

    def read(cell: str) -> tuple[Any, ...]:
        if NOWHERE.fullmatch(cells.tidy(cell)):
            return None, None, 0.0
        if len(found := reader.choices(cell)) > 1:
            raise Problem("no_school")
        return (*found[0][:2], 1.0) if found else (None, None, np.nan)

    raw = table.columns["placement"][0]
    if "placement_school" in table:
        raw = np.array(
            [f"{a}\n{b}".strip() for a, b in zip(table.columns["placement_school"][0], raw, strict=True)], object
        )
    institution, department, placed = _unzip(table.read(raw, read), 3)
    return table.frame(**person, institution=institution, department=department, placed=placed.astype(float))


def choices(table: Table, person: dict[str, Any], reader: ListReader) -> pd.DataFrame:
    """A row for each choice. `whole` marks those from a row that holds the applicant's whole list."""
    slots = len(table.columns["department"])
    if "institution" in table or "decision" in table:
        _refuse_extra_cells(table)
    found = [_slot(table, slot, slots > 1, reader) for slot in range(slots)]
    if "institution" not in table and "decision" not in table:
        if slots > 1:  # rows may be longer than the header
            found += [_listed(table, column, reader) for column in table.unheaded]
        else:
            _refuse_extra_cells(table)
    listed = pd.concat(found, ignore_index=True)
    whole = slots > 1 or bool(listed["index"].duplicated().any())
    if "institution" not in table and listed["institution"].notna().any():
        nameless = listed[listed["institution"].isna()].drop_duplicates("index").set_index("index")["department"]
        quoted = nameless.reindex(range(len(table.rows))).to_numpy()
        table.mark(pd.notna(quoted), "no_school", quoted)
    absent = ~np.isin(np.arange(len(table.rows)), listed["index"])
    table.mark(absent & (not whole), "no_department")
    listed = pd.concat([listed, pd.DataFrame({"index": np.flatnonzero(absent & pd.notna(table.problem))})])
    rows = table.frame(**person, whole=whole).iloc[listed.pop("index")]
    return pd.concat([rows.reset_index(drop=True), listed.reset_index(drop=True)], axis=1).sort_values(
        "row", kind="stable"
    )


def _unzip(values: np.ndarray, width: int) -> list[np.ndarray]:
    """Columns from an array of tuples, in which None stands for a tuple of Nones."""
    codes, distinct = pd.factorize(values)
    grid = np.array([*map(list, distinct), [None] * width], dtype=object)
    return list(grid[codes].T)


def _listed(table: Table, raw: np.ndarray, reader: ListReader) -> pd.DataFrame:
    """The choices in a column whose cells name school and department together; `index` is the table's row."""
    lists = [found or () for found in table.read(raw, reader.choices)]
    if sum(map(len, lists)) > limits.ROWS:
        raise Problem("too_many_rows", limits.ROWS)
    frame = pd.DataFrame([choice for found in lists for choice in found], columns=Listed._fields, dtype=object)
    return frame.assign(
        index=np.repeat(np.arange(len(lists)), [len(found) for found in lists]), inline="decision" not in table
    )


def _name_and_result(cell: str) -> tuple[Any, ...]:
    name, result = decisions.split_result(cells.text(cell) or "")
    return name, *result


def _slot(table: Table, slot: int, optional: bool, reader: ListReader) -> pd.DataFrame:
    """The choices in one department column, with whatever the columns that go with it add."""
    if "institution" in table:
        frame = pd.DataFrame(_names(table, slot, optional), dtype=object).assign(pending=False)
        named = frame["department"].notna()
        # Beside a school's own column, a department is just a name, unless some do end in a decision.
        inline = "decision" not in table and any(map(decisions.ends_in_decision, frame["department"][named].unique()))
        if inline:
            for name, values in zip(
                Listed._fields[1:], _unzip(table.parse("department", _name_and_result, slot), 5), strict=True
            ):
                frame[name] = pd.Series(values, dtype=object)
        frame = frame.assign(index=np.arange(len(frame)), inline=inline)[named]
    else:
        frame = _listed(table, table.columns["department"][slot], reader)
    index = frame["index"].to_numpy()
    decision, position, pool, _ = _unzip(table.parse("decision", decisions.result, slot), 4)
    stated = table.parse("position", decisions.position, slot)
    table.mark(pd.notna(position) & pd.notna(stated) & (position != stated), "bad_position", stated)
    for name, values in [
        ("decision", decision),
        ("position", position),
        ("position", stated),
        ("pool", pool),
        ("pool", table.parse("pool", decisions.pool, slot)),
        ("offered", table.parse("offered", cells.flag, slot)),
        ("enrolled", table.parse("enrolled", cells.flag, slot)),
    ]:
        merged = np.where(pd.isna(values)[index], frame.get(name), values[index])
        frame[name] = pd.Series(merged, frame.index, dtype=object)
    return frame
