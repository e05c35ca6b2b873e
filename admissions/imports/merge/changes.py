"""How the year that is wanted differs from the one that is stored."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from admissions.imports.merge.year_data import StoredYear, YearData, department_ids_of, differing_cells

# A change to these alone never moves that year's own scores.
NOT_INPUTS = [
    "high_school",
    "paid",
    "total",
    "tie_breaks",
    "offered",
    "enrolled",
    "gave_up",
    "registered",
    "last_reached",
    "corrected",
]


@dataclass(frozen=True)
class TableChange:
    """Rows of one table. `changed_from` and `changed_to` hold the same rows, with their old and their new values."""

    added: pd.DataFrame
    changed_from: pd.DataFrame
    changed_to: pd.DataFrame
    removed: pd.DataFrame

    @classmethod
    def between(cls, stored: pd.DataFrame, wanted: pd.DataFrame) -> TableChange:
        if stored.empty:  # as in a new year, which is the usual case
            return cls(added=wanted, changed_from=wanted[:0], changed_to=wanted[:0], removed=stored)
        index_in_stored = stored.index.get_indexer(wanted.index)  # -1 for a new row
        is_new = index_in_stored < 0
        staying = index_in_stored[~is_new]
        new_values = wanted[~is_new]
        old_values = stored.iloc[staying].set_axis(new_values.index)
        is_changed = differing_cells(old_values, new_values).any(axis=1)
        is_removed = np.ones(len(stored), dtype=bool)
        is_removed[staying] = False
        return cls(
            added=wanted[is_new],
            changed_from=old_values[is_changed],
            changed_to=new_values[is_changed],
            removed=stored[is_removed],
        )

    def is_empty(self) -> bool:
        return self.added.empty and self.changed_to.empty and self.removed.empty

    def changes_inputs(self) -> bool:
        if not self.added.empty or not self.removed.empty:
            return True
        differs = differing_cells(self.changed_from, self.changed_to)
        return bool(differs.drop(columns=NOT_INPUTS, errors="ignore").any(axis=None))


@dataclass(frozen=True)
class YearChange:
    """What it takes to turn a stored year into another."""

    stored: StoredYear
    applicants: TableChange
    choices: TableChange
    quotas: TableChange
    spellings: TableChange

    @classmethod
    def between(cls, stored: StoredYear, wanted: YearData) -> YearChange:
        return cls(
            stored,
            applicants=TableChange.between(stored.data.applicants, wanted.applicants),
            choices=TableChange.between(stored.data.choices, wanted.choices),
            quotas=TableChange.between(stored.data.quotas, wanted.quotas),
            spellings=TableChange.between(stored.data.spellings, wanted.spellings),
        )

    @property
    def year(self) -> int:
        return self.stored.year

    def _tables(self) -> list[TableChange]:
        return [self.applicants, self.choices, self.quotas, self.spellings]

    def is_empty(self) -> bool:
        return all(table.is_empty() for table in self._tables())

    def changes_inputs(self) -> bool:
        return any(table.changes_inputs() for table in self._tables())

    def added_department_ids(self) -> set[int]:
        """The departments that the added rows refer to."""
        with_choices = department_ids_of(self.choices.added).unique()
        with_quotas = department_ids_of(self.quotas.added)
        return {*with_choices.tolist(), *with_quotas.tolist()}
