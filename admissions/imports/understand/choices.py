"""Tables of applicants' choices.

A row may hold one choice, a group of columns for each choice, a cell for each choice, or a whole list in one cell.
A result may have a column of its own, or follow the department's name.
"""

import numpy as np
import pandas as pd

from admissions.imports import limits
from admissions.imports.message_log import MessageLog
from admissions.imports.messages import Problem
from admissions.imports.understand import cells, decisions, records, steps
from admissions.imports.understand.columns import Columns, first_known, read_department_names
from admissions.imports.understand.decisions import Result
from admissions.imports.understand.lists import ListedChoice, ListReader
from admissions.imports.understand.tables import Table, spread_fields
from modeling.frames import FrameSchema

# Until `reject_bare_names` has seen a whole file, its choices also say whether they came from a column in which results
# follow the names (`inline`), and whether an interview date stood in place of a result (`pending`).
UNSETTLED_CHOICES = records.CHOICES.extended(inline=bool, pending=bool)
# The choices found in a table, before they are joined to their applicants. `row_index` counts its data rows from 0,
# and `slot` is that of the columns beside it, if it has any.
FOUND = FrameSchema(
    {"row_index": int, "inline": bool, "slot": object}
    | dict.fromkeys(["institution", "department", *records.RESULT_COLUMNS, "pending"], object)
)
MAJORITY = 0.5
COLUMNS_WITH_STATUSES = ("decision", "position", "offered", "enrolled")


def read_choices(table: Table, applicants: Columns, reader: ListReader) -> tuple[pd.DataFrame, list[str]]:
    """A record for each choice, and one for each row that has a problem in place of its choices.

    With them come the columns of steps that were left unread, since they stand beside a whole list and not one choice.
    """
    found = _find_choices(table, reader)
    whole_lists = table.slot_count("department") > 1 or bool(found["row_index"].duplicated().any())
    in_table = [column for column in steps.STEP_COLUMNS if column in table]
    beside_whole_list = [column for column in in_table if whole_lists and table.slot_count(column) == 1]
    found = _with_steps(table, found, [column for column in in_table if column not in beside_whole_list])
    if "institution" not in table:
        _mark_missing_schools(table, found)
    has_no_choice = ~np.isin(np.arange(table.row_count), found["row_index"])
    if not whole_lists:
        table.mark(has_no_choice, "no_department")

    only_a_problem = np.flatnonzero(has_no_choice & pd.notna(table.problems))
    found = pd.concat([found, _found_frame(only_a_problem, {}, inline=False)], ignore_index=True)
    their_rows = table.records(**applicants).iloc[found["row_index"]].reset_index(drop=True)
    choices = pd.concat([their_rows, found], axis=1).assign(whole_list=whole_lists, pending=found["pending"].eq(True))
    return UNSETTLED_CHOICES.conform(choices).sort_values("row", kind="stable"), beside_whole_list


def _find_choices(table: Table, reader: ListReader) -> pd.DataFrame:
    slots = range(table.slot_count("department"))
    has_column_groups = "institution" in table or "decision" in table
    if has_column_groups:
        table.mark_extra_cells()
        found = [_choices_in_slot(table, slot, reader) for slot in slots]
    else:
        found = [_choices_in_slot(table, slot, reader) for slot in slots]
        if len(slots) > 1:  # with a cell for each choice, a long list may run on past the header
            found += [_choices_in_cells(table, column, reader) for column in table.unheaded]
        else:
            table.mark_extra_cells()
    return pd.concat(found, ignore_index=True)


def _choices_in_slot(table: Table, slot: int, reader: ListReader) -> pd.DataFrame:
    """The choices in one department column. What the columns beside it say overrides what follows a name."""
    if "institution" in table:
        found = _choices_beside_schools(table, slot)
    else:
        found = _choices_in_cells(table, table.columns["department"][slot], reader)
    row_indexes = found["row_index"].to_numpy()
    for name, values in _read_result_columns(table, slot).items():
        merged = first_known(values[row_indexes], found[name].to_numpy())
        found[name] = pd.Series(merged, found.index, dtype=object)
    return found.assign(slot=slot)


def _with_steps(table: Table, found: pd.DataFrame, step_columns: list[str]) -> pd.DataFrame:
    for slot in range(table.slot_count("department")):
        in_slot = (found["slot"] == slot).to_numpy()
        for step, values in steps.read_steps(table, step_columns, COLUMNS_WITH_STATUSES, slot).items():
            if pd.notna(values).any():
                given = np.where(in_slot, values[found["row_index"]], np.array(None))
                found[step] = pd.Series(first_known(given, found[step].to_numpy()), found.index, dtype=object)
    return found


def _choices_beside_schools(table: Table, slot: int) -> pd.DataFrame:
    """Where the school has its own column, a department's cell is just a name, unless some do end in a decision."""
    columns = read_department_names(table, slot, may_be_unused=table.slot_count("department") > 1)
    row_indexes = np.flatnonzero(pd.notna(columns["department"]))
    names = pd.unique(columns["department"][row_indexes])
    inline = "decision" not in table and any(decisions.ends_in_decision(name) for name in names)
    if inline:
        split = table.read_column("department", _department_with_result, slot)
        columns |= spread_fields(split, ["department", *Result._fields])
    return _found_frame(row_indexes, {name: values[row_indexes] for name, values in columns.items()}, inline)


def _department_with_result(cell: str) -> ListedChoice:
    name, result = decisions.split_result(cells.text(cell) or "")
    return ListedChoice(institution=None, department=name, **result._asdict())


def _choices_in_cells(table: Table, column: np.ndarray, reader: ListReader) -> pd.DataFrame:
    """The choices in a column whose cells name school and department together, perhaps several times."""
    lists = [listed or () for listed in table.read_cells(column, reader.choices)]
    lengths = [len(listed) for listed in lists]
    if sum(lengths) > limits.ROWS:
        raise Problem("too_many_rows", limits.ROWS)
    choices = pd.DataFrame(
        [choice for listed in lists for choice in listed], columns=ListedChoice._fields, dtype=object
    )
    row_indexes = np.repeat(np.arange(table.row_count), lengths)
    columns = {name: choices[name].to_numpy() for name in choices}
    return _found_frame(row_indexes, columns, inline="decision" not in table)


def _found_frame(row_indexes: np.ndarray, columns: Columns, inline: bool) -> pd.DataFrame:
    """With all the columns of FOUND. Those that are not given are unknown."""
    unknown = np.full(len(row_indexes), None)
    given = columns | {"row_index": row_indexes, "inline": np.full(len(row_indexes), inline)}
    return pd.DataFrame({name: pd.Series(given.get(name, unknown), dtype=dtype) for name, dtype in FOUND.types.items()})


def _read_result_columns(table: Table, slot: int) -> Columns:
    """A decision such as 外加備3 gives a pool and a position too, which may have columns of their own as well."""
    fields = ["decision", "position", "pool", *steps.STEPS_IN_WORDS]
    results = spread_fields(table.read_column("decision", decisions.result, slot), fields)
    positions = table.read_column("position", steps.unless_a_step(decisions.position), slot)
    both_given = pd.notna(positions) & pd.notna(results["position"])
    table.mark(both_given & (positions != results["position"]), "bad_position", positions)
    pools = table.read_column("pool", decisions.pool, slot)
    return results | {
        "position": first_known(positions, results["position"]),
        "pool": first_known(pools, results["pool"]),
        "offered": table.read_column("offered", steps.unless_a_step(cells.flag), slot),
        "enrolled": table.read_column("enrolled", steps.unless_a_step(cells.flag), slot),
    }


def _mark_missing_schools(table: Table, found: pd.DataFrame) -> None:
    """If no cell names a school, all are ours. If some do, one that names none was not understood."""
    has_school = found["institution"].notna()
    if not has_school.any():
        return
    first_without_school = found[~has_school].drop_duplicates("row_index").set_index("row_index")
    quoted = first_without_school["department"].reindex(range(table.row_count)).to_numpy()
    table.mark(pd.notna(quoted), "no_school", quoted)


def reject_bare_names(choices: pd.DataFrame, log: MessageLog) -> pd.DataFrame:
    """Of one file's records. Where results follow the names, a name with none was rejected once the results are out.

    A department's are out if any of its choices shows one. Everybody's are if most do and no interview date is left.
    """
    inline = choices["inline"]
    pending = choices["pending"]
    decided = choices["decision"].notna()
    if not (inline & decided).any():
        return choices
    department_is_out = decided.groupby([choices["institution"], choices["department"]], dropna=False).transform("any")
    all_are_out = decided[inline].mean() > MAJORITY and not pending.any()
    is_bare = inline & ~decided & ~pending & choices["gave_up"].isna()
    rejected = is_bare & (department_is_out | all_are_out)
    if rejected.any():
        file = log.origins[choices["origin_id"].iloc[0]].file
        log.add("bare_rejected", rejected.sum(), log.new_origin(file))
    return choices.assign(decision=choices["decision"].mask(rejected, "rejected"))
