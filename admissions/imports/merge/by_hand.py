"""Keep what the office corrected by hand. A row's `corrected` names those fields, separated by spaces."""

import numpy as np
import pandas as pd

from admissions.imports.merge.year_data import YearData, differing_cells
from admissions.models.steps import LISTING


def keep_corrections(stored: YearData, wanted: YearData, overwrite: bool = False) -> int:
    """Put the corrected values back into `wanted`, in place, and count those that it would have changed.

    With `overwrite`, a wanted value that differs stays instead, and its field is no longer marked as corrected.
    """
    return (
        _keep_in_table(stored.applicants, wanted.applicants, overwrite)
        + _keep_in_table(stored.choices, wanted.choices, overwrite)
        + _keep_in_table(stored.quotas, wanted.quotas, overwrite)
    )


def protected_with(field: str) -> tuple[str, ...]:
    """The fields that a correction of this one protects: "Accepted 1" by hand and a file's 備6 must not be mixed."""
    return LISTING if field in LISTING else (field,)


def _keep_in_table(stored: pd.DataFrame, wanted: pd.DataFrame, overwrite: bool) -> int:
    corrected_rows = stored[stored["corrected"].notna()]
    corrected_rows = corrected_rows[corrected_rows.index.isin(wanted.index)]
    if corrected_rows.empty:
        return 0
    differs = differing_cells(corrected_rows, wanted.loc[corrected_rows.index])
    values_put_back = 0
    for key, row in corrected_rows[_may_be_contested(corrected_rows["corrected"], differs)].iterrows():
        marks = set(row["corrected"].split())
        contested = {mark: [field for field in protected_with(mark) if differs.at[key, field]] for mark in marks}
        if overwrite:
            marks = {mark for mark in marks if not contested[mark]}
        else:
            for field in set().union(*contested.values()):
                wanted.at[key, field] = row[field]
                values_put_back += 1
            if pd.notna(wanted.at[key, "corrected"]):  # an undo brings back the corrections that its upload overwrote
                marks.update(wanted.at[key, "corrected"].split())
        wanted.at[key, "corrected"] = " ".join(sorted(marks)) or np.nan
    return values_put_back


def _may_be_contested(marks: pd.Series, differs: pd.DataFrame) -> np.ndarray:
    """Every decision of an approved list is marked, and those are too many to take one at a time."""
    protected = {field for text in marks.unique() for mark in text.split() for field in protected_with(mark)}
    return differs[[*protected, "corrected"]].any(axis=1).to_numpy()
