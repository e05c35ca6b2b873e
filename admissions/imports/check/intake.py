"""Tell a file that is our intake: all those who were placed with us, and nobody else."""

import pandas as pd

from admissions.imports.check.identified import YearRecords
from admissions.imports.message_log import Origin, files_of
from admissions.models.steps import AFTER_PLACEMENT

# A table of choices may just as well be a few corrections, so it must also fill this much of its departments' quotas.
LEAST_SHARE_OF_SEATS = 0.5


def intake_files(
    records: YearRecords, origins: list[Origin], our_department_ids: list[int], seats: pd.Series
) -> dict[str, set[int]]:
    """By the name of each such file, the ids of the departments that it names. `seats` are the quotas by those ids."""
    found = {}
    for file, rows in records.placements.groupby(files_of(records.placements, origins)):
        rows = rows[rows["placed"].notna() | rows["means_nowhere"]]
        if len(rows) and rows["department_id"].isin(our_department_ids).all():
            found[str(file)] = set(rows["department_id"])

    columns = ["origin_id", "department_id", "enrolled", *AFTER_PLACEMENT]
    for file, rows in records.choices[columns].groupby(files_of(records.choices, origins)):
        is_placed = (rows["enrolled"] == 1) | (rows["enrolled"].isna() & (rows["gave_up"] == 1))
        if is_placed.all() and rows["enrolled"].notna().any() and rows["department_id"].isin(our_department_ids).all():
            named = rows["department_id"].unique()
            if len(rows) >= LEAST_SHARE_OF_SEATS * seats.reindex(named).sum(skipna=False):
                found.setdefault(str(file), set()).update(named.tolist())
    return found
