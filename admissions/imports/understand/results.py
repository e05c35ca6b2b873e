"""The columns that say what a choice came to."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from admissions.catalogue.names import key
from admissions.imports.understand import cells, decisions, steps
from admissions.imports.understand.columns import Columns, first_known
from admissions.imports.understand.headers import EITHER_RANK, TIE_BREAKS
from admissions.imports.understand.tables import CellReader, Table, spread_fields
from admissions.models import named_scores
from admissions.models.steps import LISTING
from modeling.seats.merit import NamedScore

RESULT_COLUMNS = ("decision", "position", "rank", "pool", "offered", "enrolled", *TIE_BREAKS)


def read_results(table: Table, columns: Collection[str], slot: int) -> Columns:
    """From those of `columns` that the table has. What two of them both say, as 備3 and a position do, must agree."""
    results: Columns = {"rank_kind": np.full(table.row_count, None)}

    def read(column: str, reader: CellReader) -> np.ndarray:
        return table.read_column(column, reader, slot)

    def take(column: str, found: Columns) -> None:
        for name, values in found.items():
            if name not in results:
                results[name] = values
            elif (is_given := pd.notna(values)).any():
                is_contrary = is_given & pd.notna(results[name]) & (values != results[name])
                code = "bad_position" if name == "position" else "contrary_row"
                table.mark(is_contrary, code, table.columns[column][slot])
                results[name] = first_known(results[name], values)

    if "decision" in columns:
        take("decision", spread_fields(read("decision", decisions.result), [*LISTING, *steps.STEPS_IN_WORDS]))
    for column in ("rank", "position"):
        if column in columns and (table.columns[column][slot] != "").any():
            found = spread_fields(read(column, steps.unless_a_step(decisions.standing)), LISTING)
            is_zero = found["position"] == 0
            is_listed = pd.Series(results.get("decision"), range(table.row_count)).isin(["accepted", "waitlisted"])
            table.mark(is_zero & is_listed.to_numpy(), "bad_position", "0")
            found["position"][is_zero] = None
            is_bare = pd.notna(found["position"]) & pd.isna(found["decision"]) & pd.isna(results.get("position"))
            if column == "rank" and "position" in results:  # 備3 in the decision says more
                found["position"][~is_bare] = None
            results["rank_kind"][is_bare] = _rank_kind(table, column)
            take(column, found)
    if "pool" in columns:
        results["pool"] = first_known(read("pool", decisions.pool), results.get("pool", np.full(table.row_count, None)))
    for column in ("offered", "enrolled"):
        if column in columns:
            results[column] = read(column, steps.unless_a_step(cells.flag))

    step_columns = [column for column in steps.STEP_COLUMNS if column in columns]
    with_statuses = [column for column in ("decision", "position", "rank", "offered", "enrolled") if column in columns]
    for step, values in steps.read_steps(table, step_columns, with_statuses, slot).items():
        results[step] = first_known(values, results[step]) if step in results else values
    if named := [column for column in TIE_BREAKS if column in columns]:
        results["tie_breaks"] = _read_tie_breaks(table, named)
    return results


def _read_tie_breaks(table: Table, columns: list[str]) -> np.ndarray:
    """Each under its header as written."""
    names = [table.headers[table.indexes_of[column][0]] for column in columns]
    scores = zip(*(table.read_column(column, steps.unless_a_step(steps.total)) for column in columns), strict=True)
    texts = [
        named_scores.as_text(map(NamedScore, names, row, strict=True)) if pd.notna(list(row)).any() else None
        for row in scores
    ]
    return np.array(texts, dtype=object)


def _rank_kind(table: Table, column: str) -> str | None:
    if column == "rank":
        return "overall"
    headers = [key(table.headers[index]) for index in table.indexes_of.get(column, ())]
    return "either" if EITHER_RANK.intersection(headers) else None
