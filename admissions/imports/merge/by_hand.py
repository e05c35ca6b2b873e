"""Keep what the office corrected by hand. A row's `corrected` names those fields, separated by spaces."""

import numpy as np
import pandas as pd

from admissions.imports.merge.year_data import YearData, differing_cells


def keep_corrections(stored: YearData, wanted: YearData, overwrite: bool = False) -> int:
    """Put the corrected values back into `wanted`, in place, and count those that it would have changed.

    With `overwrite`, a wanted value that differs stays instead, and its field is no longer marked as corrected.
    """
    return (
        _keep_in_table(stored.applicants, wanted.applicants, overwrite)
        + _keep_in_table(stored.choices, wanted.choices, overwrite)
        + _keep_in_table(stored.quotas, wanted.quotas, overwrite)
    )


def _keep_in_table(stored: pd.DataFrame, wanted: pd.DataFrame, overwrite: bool) -> int:
    corrected_rows = stored[stored["corrected"].notna()]
    corrected_rows = corrected_rows[corrected_rows.index.isin(wanted.index)]
    differs = differing_cells(corrected_rows, wanted.loc[corrected_rows.index])
    values_put_back = 0
    for key, row in corrected_rows.iterrows():
        fields = row["corrected"].split()
        if overwrite:
            fields = [field for field in fields if not differs.at[key, field]]
        for field in fields:
            if differs.at[key, field]:
                wanted.at[key, field] = row[field]
                values_put_back += 1
        wanted.at[key, "corrected"] = " ".join(fields) or np.nan
    return values_put_back
