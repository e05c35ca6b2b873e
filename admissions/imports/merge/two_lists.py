"""Keep the entries of somebody who stands on several of a department's lists in step with each other."""

import pandas as pd

from admissions.imports.check.entries import APPLICATION
from admissions.models.steps import AFTER_PLACEMENT, BEFORE_DECISION
from modeling.market import DECISIONS_BEST_FIRST


def reconcile_entries(choices: pd.DataFrame, stored: pd.DataFrame, uploaded: pd.DataFrame) -> pd.DataFrame:
    """`choices` are what `uploaded` has made of `stored`. One person attends once, and takes one seat."""
    if not choices.index.get_level_values("entry").any():
        return choices
    entries = choices[choices.index.droplevel("entry").duplicated(keep=False)].copy()
    stored, uploaded = stored.reindex(entries.index), uploaded.reindex(entries.index)

    def of_application(values: pd.Series) -> pd.Series:
        """The first known value among each application's entries."""
        return values.groupby(level=APPLICATION).transform("first")

    for step in (*BEFORE_DECISION, "tie_breaks"):
        is_new = entries[step] != stored[step]
        entries[step] = of_application(entries[step].where(is_new)).fillna(of_application(entries[step]))

    is_placed = entries["enrolled"] == 1
    seat = _preferred_entries(entries, [is_placed, uploaded["enrolled"] == 1, stored["enrolled"] == 1])
    is_beside_seat = of_application(is_placed.where(seat)).eq(True) & ~seat
    entries["enrolled"] = entries["enrolled"].mask(is_beside_seat & is_placed, 0.0)
    for step in AFTER_PLACEMENT:
        is_yes_anywhere = entries[step].eq(1).groupby(level=APPLICATION).transform("any")
        is_moved = is_beside_seat & (entries[step] == 1)
        entries[step] = entries[step].mask(seat & is_placed & is_yes_anywhere, 1.0).mask(is_moved)

    choices = choices.copy()
    choices.loc[entries.index] = entries
    return choices


def _preferred_entries(entries: pd.DataFrame, preferences: list[pd.Series]) -> pd.Series:
    """Marks one entry of each application: by each preference in turn, by the better decision, then the regular one."""
    decision_order = entries["decision"].fillna("").map(DECISIONS_BEST_FIRST.index)
    keys = pd.concat(
        [*(~each for each in preferences), decision_order, entries["pool"].notna()], axis=1, ignore_index=True
    )
    best_first = keys.sort_values(list(keys.columns)).index
    return pd.Series(~best_first.droplevel("entry").duplicated(), best_first).reindex(entries.index)
