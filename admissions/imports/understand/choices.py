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
from admissions.imports.understand.results import RESULT_COLUMNS, read_results
from admissions.imports.understand.tables import Table, spread_fields
from modeling.market import MAJORITY

# Until `reject_bare_names` has seen a whole file, its choices also say whether they came from a column in which results
# follow the names (`inline`), and whether an interview date stood in place of a result (`pending`).
UNSETTLED_CHOICES = records.CHOICES.extended(inline=bool, pending=bool)
FOUND_AS_OBJECTS = ["slot", "institution", "department", "code", *records.RESULT_COLUMNS, "rank_kind", "pending"]


def read_choices(table: Table, applicants: Columns, reader: ListReader) -> tuple[pd.DataFrame, list[str]]:
    """A record for each choice, and one for each row that has a problem in place of its choices.

    With them come the columns of steps that were left unread, since they stand beside a whole list and not one choice.
    """
    slots = table.slot_count("department")
    found = pd.concat([_choices_in_slot(table, slot, reader) for slot in range(slots)], ignore_index=True)
    whole_lists = slots > 1 or bool(found["row_index"].duplicated().any())
    if slots > 1 and "institution" not in table and "decision" not in table:  # a cell for each choice runs on
        found = pd.concat([found, *(_choices_in_cells(table, column, reader) for column in table.unheaded.values())])
    else:
        table.mark_extra_cells()

    in_table = [column for column in (*RESULT_COLUMNS, *steps.STEP_COLUMNS) if column in table]
    beside_whole_list = [column for column in in_table if whole_lists and table.slot_count(column) == 1]
    found = _with_results(table, found.reset_index(drop=True), set(in_table).difference(beside_whole_list))
    if "institution" not in table:
        _mark_missing_schools(table, found)
    statuses = _statuses_beside_lists(table, set(beside_whole_list).intersection(RESULT_COLUMNS))
    has_no_choice = ~np.isin(np.arange(table.row_count), found["row_index"])
    if not whole_lists:
        table.mark(has_no_choice, "no_department")

    only_a_problem = np.flatnonzero(has_no_choice & pd.notna(table.problems))
    found = pd.concat([found, _found_frame(only_a_problem, {}, inline=False)]).assign(beside_list=False)
    found = pd.concat([found, statuses.assign(beside_list=True)], ignore_index=True)
    their_rows = table.records(**applicants).iloc[found["row_index"]].reset_index(drop=True)
    choices = pd.concat([their_rows, found], axis=1).assign(whole_list=whole_lists, pending=found["pending"].eq(True))
    choices["whole_list"] &= ~choices["beside_list"]
    unread = [column for column in beside_whole_list if column in steps.STEP_COLUMNS]
    return UNSETTLED_CHOICES.conform(choices).sort_values("row", kind="stable"), unread


def _choices_in_slot(table: Table, slot: int, reader: ListReader) -> pd.DataFrame:
    if "institution" in table:
        return _choices_beside_schools(table, slot).assign(slot=slot)
    found = _choices_in_cells(table, table.columns["department"][slot], reader)
    if "code" in table:
        codes = table.read_column("code", cells.department_code, slot)
        only_a_code = np.setdiff1d(np.flatnonzero(pd.notna(codes)), found["row_index"])
        found = pd.concat([found, _found_frame(only_a_code, {}, inline=False)], ignore_index=True)
        is_alone = ~found["row_index"].duplicated(keep=False)  # beside a whole list, it is not known whose code it is
        found["code"] = pd.Series(codes[found["row_index"]], dtype=object).where(is_alone, None)
    return found.assign(slot=slot)


def _with_results(table: Table, found: pd.DataFrame, columns: set[str]) -> pd.DataFrame:
    """With what these columns say beside each choice. What follows its name must not say otherwise."""
    row_indexes = found["row_index"].to_numpy()
    for slot in range(table.slot_count("department")):
        in_slot = (found["slot"] == slot).to_numpy()
        for name, values in read_results(table, columns, slot).items():
            if pd.notna(values).any():
                given, inline = np.where(in_slot, values[row_indexes], np.array(None)), found[name].to_numpy()
                if (has_inline := pd.notna(inline)).any():
                    contrary = row_indexes[pd.notna(given) & has_inline & (given != inline)]
                    table.mark(np.isin(np.arange(table.row_count), contrary), "contrary_row", values)
                    given = first_known(given, inline)
                found[name] = pd.Series(given, found.index, dtype=object)
    return found


def _statuses_beside_lists(table: Table, columns: set[str]) -> pd.DataFrame:
    """A record with no department for each row that has any."""
    results = read_results(table, columns, slot=0)
    row_indexes = np.flatnonzero(np.logical_or.reduce([pd.notna(values) for values in results.values()]))
    return _found_frame(row_indexes, {name: values[row_indexes] for name, values in results.items()}, inline=False)


def _choices_beside_schools(table: Table, slot: int) -> pd.DataFrame:
    """Where the school has its own column, a department's cell is just a name, unless some do end in a decision."""
    columns = read_department_names(table, slot, may_be_unused=table.slot_count("department") > 1)
    row_indexes = np.flatnonzero(pd.notna(columns["department"]) | pd.notna(columns["code"]))
    names = pd.unique(columns["department"][pd.notna(columns["department"])])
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
    fields = np.array([choice for listed in lists for choice in listed], dtype=object).reshape(
        -1, len(ListedChoice._fields)
    )
    row_indexes = np.repeat(np.arange(table.row_count), lengths)
    columns = dict(zip(ListedChoice._fields, fields.T, strict=True))
    return _found_frame(row_indexes, columns, inline="decision" not in table)


def _found_frame(row_indexes: np.ndarray, columns: Columns, inline: bool) -> pd.DataFrame:
    """The choices found in a table, before they are joined to their applicants. Columns that are not given are unknown.

    `row_index` counts its data rows from 0, and `slot` is that of the columns beside the choice, if it has any.
    """
    as_objects = np.full((len(row_indexes), len(FOUND_AS_OBJECTS)), None)  # one block is quicker to make and to join
    for name, values in columns.items():
        if name in FOUND_AS_OBJECTS:
            as_objects[:, FOUND_AS_OBJECTS.index(name)] = values
    return pd.DataFrame(as_objects, columns=FOUND_AS_OBJECTS, dtype=object).assign(row_index=row_indexes, inline=inline)


def _mark_missing_schools(table: Table, found: pd.DataFrame) -> None:
    """If no cell names a school, all are ours. If some do, one that names none was not understood."""
    has_school = found["institution"].notna()
    if not has_school.any():
        return
    has_school |= found["code"].notna() | found["department"].astype(str).str.match(r"\d{6}")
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
