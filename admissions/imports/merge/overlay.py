"""Lay an upload over a year's stored data. Nothing known is wiped by an empty cell, and nothing is removed unasked."""

import numpy as np
import pandas as pd

from admissions.imports.check.entries import APPLICATION
from admissions.imports.check.identified import YearRecords
from admissions.imports.check.people import is_masked
from admissions.imports.merge import placements
from admissions.imports.merge.two_lists import reconcile_entries
from admissions.imports.merge.year_data import (
    APPLICANTS,
    CHOICES,
    QUOTAS,
    SPELLINGS,
    StoredTable,
    YearData,
    department_ids_of,
    numbers_of,
)
from admissions.imports.understand.people import with_all_grades
from admissions.models.previews import NotInFiles, Removal


def merge_year(
    stored: YearData,
    records: YearRecords,
    our_department_ids: list[int],
    intake_ids: set[int],
    remove: Removal,
    skipped: set[str],
) -> YearData:
    """The year as it would be after the upload. Applicants who are `skipped` have no records, and lose nothing.

    `intake_ids` are the departments of which the records name everybody who was placed.
    """
    uploaded_choices = _one_row_for_each_key(CHOICES, records.choices)
    choices = _overlay(stored.choices, uploaded_choices)
    choices["pool"] = choices["pool"].mask(choices["pool"] == "")
    choices = _forget_outdated_positions(choices, stored.choices, uploaded_choices)
    if remove and not uploaded_choices.empty:
        choices = _remove_unlisted(choices, uploaded_choices, remove, skipped)
    choices = _only_our_applicants(choices, our_department_ids)
    choices = placements.apply_placements(choices, records.placements)
    choices = placements.apply_personal_steps(choices, records, our_department_ids)
    choices = reconcile_entries(choices, stored.choices, uploaded_choices)
    choices = placements.apply_intake(choices, intake_ids, skipped)

    people = _without_needless_masks(records.about_applicants(["number", "name", "location"]), stored)
    people = _with_schools_and_grades(people, records.placements, stored.applicants["grades"])
    applicants = _overlay(stored.applicants, _one_row_for_each_key(APPLICANTS, people))
    applicants = applicants[numbers_of(applicants).isin(numbers_of(choices))]

    quotas = _overlay(stored.quotas, _one_row_for_each_key(QUOTAS, records.quotas))

    return YearData(applicants, choices, quotas, _merge_spellings(stored, records))


def _without_needless_masks(people: pd.DataFrame, stored: YearData) -> pd.DataFrame:
    """A masked name counts only for somebody whose full name is neither stored nor in the files."""
    people = people.drop_duplicates(ignore_index=True)
    is_hidden = is_masked(people["name"])
    if not is_hidden.any():
        return people
    stored_names = stored.applicants["name"].dropna()
    fully_named = {
        *stored_names.index[~is_masked(stored_names)],
        *people.loc[~is_hidden & people["name"].notna(), "number"],
    }
    return people.assign(name=people["name"].mask(is_hidden & people["number"].isin(fully_named)))


def _with_schools_and_grades(people: pd.DataFrame, about_them: pd.DataFrame, stored_grades: pd.Series) -> pd.DataFrame:
    """A file with some subjects leaves the other grades as they are."""
    given = about_them.set_index("number")
    grades = pd.concat([stored_grades[stored_grades.index.isin(given.index)], given["grades"]]).dropna()
    grades = grades[~pd.MultiIndex.from_arrays([grades.index, grades]).duplicated(keep="last")]
    is_repeated = grades.index.duplicated(keep=False)
    grades = pd.concat([grades[~is_repeated], grades[is_repeated].groupby(level=0).agg(with_all_grades)])
    high_schools = given["high_school"].dropna().groupby(level=0).first()
    return people.assign(high_school=people["number"].map(high_schools), grades=people["number"].map(grades))


def _one_row_for_each_key(table: StoredTable, records: pd.DataFrame) -> pd.DataFrame:
    """Records as rows of that table. Repeats, which the checks have found to agree, fill each other's gaps."""
    rows = table.indexed(records.assign(corrected=np.nan))
    if rows.index.is_unique:
        return rows
    first_known_values = rows.groupby(level=table.keys, sort=False).first()
    return table.indexed(first_known_values.reset_index())


def _overlay(below: pd.DataFrame, above: pd.DataFrame) -> pd.DataFrame:
    """The rows of both. Where both have a row, each known value from `above` replaces the one `below`."""
    if below.empty:
        return above.copy()
    if above.empty:
        return below.copy()
    replacements = above.reindex(below.index)
    updated_rows = replacements.where(replacements.notna(), below)
    is_new = below.index.get_indexer(above.index) < 0
    return pd.concat([updated_rows, above[is_new]])


def _forget_outdated_positions(choices: pd.DataFrame, stored: pd.DataFrame, uploaded: pd.DataFrame) -> pd.DataFrame:
    """A position belongs to its decision: wait-listed fifth does not become accepted fifth."""
    old_decisions = stored["decision"].reindex(choices.index)
    decision_changed = old_decisions.notna() & (old_decisions != choices["decision"])
    uploaded_positions = uploaded["position"].reindex(choices.index)
    return choices.assign(position=choices["position"].mask(decision_changed, uploaded_positions))


def _remove_unlisted(choices: pd.DataFrame, uploaded: pd.DataFrame, remove: Removal, skipped: set[str]) -> pd.DataFrame:
    """Drop the choices that the files do not have, unless they were corrected by hand."""
    is_uploaded = choices.index.isin(uploaded.index)
    # A file that gives an application no standing does not say on how many lists it is.
    without_standing = uploaded["decision"].isna().groupby(level=APPLICATION).transform("all")
    is_uploaded |= choices.index.droplevel("entry").isin(uploaded.index[without_standing].droplevel("entry"))
    is_protected = numbers_of(choices).isin(skipped) | choices["corrected"].notna()
    stays = is_uploaded | is_protected
    if remove == "lists":  # applicants who are not in the files at all keep their lists
        stays |= ~numbers_of(choices).isin(numbers_of(uploaded))
    return choices[stays]


def _only_our_applicants(choices: pd.DataFrame, our_department_ids: list[int]) -> pd.DataFrame:
    """The whole list of everybody who has one of our departments on it."""
    numbers = numbers_of(choices)
    our_applicants = numbers[department_ids_of(choices).isin(our_department_ids)]
    return choices[numbers.isin(our_applicants)]


def _merge_spellings(stored: YearData, records: YearRecords) -> pd.DataFrame:
    """The file that first lists a department's applicants decides how that year spells it. Until then its quota does."""
    already_listed = records.choices["department_id"].isin(department_ids_of(stored.choices).unique())
    from_first_lists = _commonest_spellings(records.choices[~already_listed])
    from_quotas = _commonest_spellings(records.quotas)
    so_far = _overlay(below=from_quotas, above=stored.spellings)
    return _overlay(below=so_far, above=from_first_lists)


def _commonest_spellings(records: pd.DataFrame) -> pd.DataFrame:
    counts = records.groupby(["department_id", "institution", "department"]).size()
    commonest_first = counts.sort_values(ascending=False, kind="stable").reset_index()
    spellings = commonest_first.drop_duplicates("department_id")
    return SPELLINGS.indexed(
        spellings.rename(columns={"institution": "institution_name", "department": "department_name"})
    )


def count_not_in_files(merged: YearData, records: YearRecords, skipped: set[str]) -> NotInFiles:
    """What stays although the files do not have it, which is what the two ways of removing would take."""
    if records.choices.empty:
        return NotInFiles(choices=0, applicants=0)
    uploaded_keys = pd.MultiIndex.from_frame(records.choices[APPLICATION]).unique()
    is_unlisted = uploaded_keys.get_indexer(merged.choices.index.droplevel("entry")) < 0
    numbers = numbers_of(merged.choices)
    with_unlisted_choice = numbers[is_unlisted & ~numbers.isin(skipped)]
    is_in_files = with_unlisted_choice.isin(records.choices["number"])
    return NotInFiles(choices=int(is_in_files.sum()), applicants=with_unlisted_choice[~is_in_files].nunique())
