"""Lay over the choices what files say about an applicant as a whole: where they were placed, and steps with no department."""

import pandas as pd

from admissions.imports.check.identified import YearRecords
from admissions.imports.merge.year_data import department_ids_of, numbers_of
from admissions.imports.understand.steps import STEPS
from admissions.models.steps import AFTER_PLACEMENT


def apply_placements(choices: pd.DataFrame, placements: pd.DataFrame) -> pd.DataFrame:
    """A placement answers `enrolled` for the whole list. An empty one says no, but only where nothing is known yet."""
    placements = placements[placements["placed"].notna() | placements["means_nowhere"]]
    if placements.empty:
        return choices
    # Sorting puts empty placements last, so that a stated one counts where an applicant has both.
    by_applicant = placements.sort_values("placed").drop_duplicates("number").set_index("number")
    placement_of_choice = by_applicant.reindex(numbers_of(choices))
    is_in_files = placement_of_choice["department_id"].notna().to_numpy()
    is_stated = placement_of_choice["placed"].notna().to_numpy()
    is_placed_here = placement_of_choice["department_id"].to_numpy() == department_ids_of(choices)

    enrolled = choices["enrolled"].mask(is_stated, is_placed_here.astype(float))
    return choices.assign(enrolled=enrolled.mask(_is_open(choices, enrolled) & is_in_files, 0.0))


def apply_intake(choices: pd.DataFrame, department_ids: set[int], skipped: set[str]) -> pd.DataFrame:
    """The files name everybody who was placed in these departments, so the others were not."""
    in_those = department_ids_of(choices).isin(department_ids) & ~numbers_of(choices).isin(skipped)
    return choices.assign(enrolled=choices["enrolled"].mask(in_those & _is_open(choices, choices["enrolled"]), 0.0))


def _is_open(choices: pd.DataFrame, enrolled: pd.Series) -> pd.Series:
    """Nothing says whether they were placed here, not even that they gave the seat up or registered."""
    return enrolled.isna() & ~choices[list(AFTER_PLACEMENT)].eq(1).any(axis=1)


def apply_personal_steps(choices: pd.DataFrame, records: YearRecords, our_department_ids: list[int]) -> pd.DataFrame:
    """Steps given with no department go to the one application that they can be about, if there is one."""
    for step, values in _personal_steps(records).items():
        is_meant = _applications_meant(choices, step, our_department_ids)
        of_choice = values.reindex(numbers_of(choices)).to_numpy()
        choices = choices.assign(**{step: choices[step].mask(is_meant & pd.notna(of_choice), of_choice)})
    return choices


def with_stray_steps(choices: pd.DataFrame, records: YearRecords, our_department_ids: list[int]) -> set[str]:
    """The exam numbers whose personal steps went nowhere. That somebody with no seat did not register needs no place."""
    numbers: set[str] = set()
    for step, values in _personal_steps(records).items():
        needs_a_place = values.index[values == 1] if step in AFTER_PLACEMENT else values.index
        numbers.update(
            needs_a_place.difference(numbers_of(choices)[_applications_meant(choices, step, our_department_ids)])
        )
    return numbers


def _personal_steps(records: YearRecords) -> dict[str, pd.Series]:
    """Those that any file gives, each by exam number."""
    given = {step: records.placements.dropna(subset=step) for step in STEPS}
    return {step: rows.groupby("number")[step].first() for step, rows in given.items() if len(rows)}


def _applications_meant(choices: pd.DataFrame, step: str, our_department_ids: list[int]) -> pd.Series:
    """An applicant's only application to us. After the placement it is the one where they were placed, if that is known."""
    numbers, department_ids = numbers_of(choices), department_ids_of(choices)
    is_possible = pd.Series(department_ids.isin(our_department_ids), choices.index)
    if step in AFTER_PLACEMENT:
        is_placed = choices["enrolled"] == 1
        may_be_placed = is_possible & choices["enrolled"].isna() & (choices["decision"] != "rejected")
        is_possible = is_placed.where(numbers.isin(numbers[is_placed]), may_be_placed)
    departments = (
        pd.Series(department_ids, choices.index).where(is_possible).groupby(level="number").transform("nunique")
    )
    return is_possible & (departments == 1)
