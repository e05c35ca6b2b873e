"""Lay an upload over a year's stored state. Nothing known is wiped by an empty cell, and nothing is removed unasked."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from admissions.imports.state import SHAPES, State, differs, numbers


class Incoming(NamedTuple):
    """One year's rows that passed the checks."""

    choices: pd.DataFrame
    placements: pd.DataFrame
    quotas: pd.DataFrame

    def without(self, applicants: set[str]) -> "Incoming":
        choices, placements = (rows[~rows["number"].isin(applicants)] for rows in self[:2])
        return Incoming(choices, placements, self.quotas)


def merge(before: State, incoming: Incoming, own: list[int], remove: str, spared: set[str]) -> State:
    """`remove` is empty, `lists` (choices missing from these applicants' lists) or `year` (other applicants too)."""
    people = pd.concat([rows[["number", "name", "location"]] for rows in incoming[:2]])
    listed = _combined("choices", incoming.choices)
    choices = _overlay(before["choices"], listed)
    # A position belongs to its decision: wait-listed fifth does not become accepted fifth.
    old = before["choices"]["decision"].reindex(choices.index)
    moved = old.notna() & (old != choices["decision"])
    choices["position"] = choices["position"].mask(moved, listed["position"].reindex(choices.index))
    if remove and len(listed):
        stays = choices.index.isin(listed.index) | numbers(choices).isin(spared) | choices["corrected"].notna()
        choices = choices[stays | (~numbers(choices).isin(numbers(listed)) & (remove == "lists"))]
    choices = choices[numbers(choices).isin(numbers(choices)[choices.index.isin(own, level="department_id")])]
    choices = choices.assign(enrolled=_placed(choices, incoming.placements))

    applicants = _overlay(before["applicants"], _combined("applicants", people))
    quotas = _overlay(before["quotas"], _combined("quotas", incoming.quotas))
    # The file that first lists a department's applicants decides how that year spells it.
    first_listed = ~incoming.choices["department_id"].isin(before["choices"].index.unique("department_id"))
    spellings = _overlay(
        _overlay(_spellings(incoming.quotas), before["spellings"]), _spellings(incoming.choices[first_listed])
    )
    used = [*choices.index.unique("department_id"), *quotas.index.unique("department_id")]
    return {
        "applicants": applicants[numbers(applicants).isin(numbers(choices))],
        "choices": choices,
        "quotas": quotas,
        "spellings": spellings[spellings.index.isin(used)],
    }


def keep_corrections(current: State, wanted: State, overwrite: bool = False) -> int:
    """Put back into `wanted` the values that were corrected by hand, and count those that it would have changed.

    With `overwrite`, the wanted values stay and lose their mark instead.
    """
    clashes = 0
    for name in ("applicants", "choices", "quotas"):
        marked = current[name][current[name]["corrected"].notna() & current[name].index.isin(wanted[name].index)]
        different = differs(marked, wanted[name].loc[marked.index])
        for key, row in marked.iterrows():
            fields = row["corrected"].split()
            clashing = [field for field in fields if different.at[key, field]]
            kept = [field for field in fields if not (overwrite and field in clashing)]
            clashes += 0 if overwrite else len(clashing)
            for field, value in {**row[kept], "corrected": " ".join(kept) or np.nan}.items():
                wanted[name].at[key, field] = value
    return clashes


def _combined(table: str, rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each key: repeats, which the checks have found to agree, fill each other's gaps."""
    frame = SHAPES[table].framed(rows)
    if frame.index.is_unique:
        return frame
    return SHAPES[table].framed(frame.groupby(level=SHAPES[table].keys, sort=False).first().reset_index())


def _overlay(below: pd.DataFrame, above: pd.DataFrame) -> pd.DataFrame:
    if below.empty or above.empty:
        return (above if below.empty else below).copy()
    over = above.reindex(below.index)
    return pd.concat([over.where(over.notna(), below), above[below.index.get_indexer(above.index) < 0]])


def _placed(choices: pd.DataFrame, placements: pd.DataFrame) -> pd.Series:
    """A placement answers the whole list. An empty one answers only what is not known yet."""
    if placements.empty:
        return choices["enrolled"]
    by_number = placements.sort_values("placed").drop_duplicates("number").set_index("number").reindex(numbers(choices))
    here = by_number["department_id"].to_numpy() == choices.index.get_level_values("department_id")
    enrolled = choices["enrolled"].mask(by_number["placed"].notna().to_numpy(), here.astype(float))
    return enrolled.mask(enrolled.isna() & by_number["department_id"].notna().to_numpy(), 0.0)


def _spellings(rows: pd.DataFrame) -> pd.DataFrame:
    counts = (
        rows.groupby(["department_id", "institution", "department"]).size().sort_values(ascending=False, kind="stable")
    )
    commonest = counts.reset_index().drop_duplicates("department_id")
    return SHAPES["spellings"].framed(
        commonest.rename(columns={"institution": "institution_name", "department": "department_name"})
    )
