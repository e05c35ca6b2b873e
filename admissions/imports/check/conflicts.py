"""Find the applicants whose records contradict each other, or what is stored. Each check is independent."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from admissions.imports import limits
from admissions.imports.check.entries import APPLICATION
from admissions.imports.check.identified import YearRecords
from admissions.imports.check.people import comparable_names
from admissions.imports.message_log import MessageLog, Origin, files_of
from admissions.imports.understand.people import have_different_grades
from admissions.imports.understand.records import RESULT_COLUMNS, STEP_TYPES
from admissions.models.steps import BEFORE_DECISION, CONTRADICTIONS


@dataclass(frozen=True)
class Conflict:
    """A message's code, and the exam numbers that it is about, which may be none."""

    code: str
    numbers: Iterable[str]


def disagreeing(records: pd.DataFrame, keys: list[str], values: list[str]) -> pd.DataFrame:
    """The records whose key has two different known values in some column."""
    repeated = records[records.duplicated(keys, keep=False)]
    if repeated.empty:
        return repeated
    distinct_values = repeated.groupby(keys, sort=False)[values].transform("nunique")
    return repeated[(distinct_values > 1).any(axis=1)]


def within_upload(records: YearRecords, origins: list[Origin]) -> list[Conflict]:
    people = records.about_applicants(["number", "name", "location"]).drop_duplicates(ignore_index=True)
    answered_placements = records.placements[records.placements["placed"].notna()]
    different_people = disagreeing(people.assign(name=comparable_names(people)), ["number"], ["name", "location"])
    different_results = disagreeing(records.choices, [*APPLICATION, "entry"], RESULT_COLUMNS)
    different_steps = disagreeing(records.choices, APPLICATION, list(BEFORE_DECISION))
    different_personal_steps = disagreeing(records.placements, ["number"], list(STEP_TYPES))
    different_placements = disagreeing(answered_placements, ["number"], ["department_id"])
    return [
        Conflict("different_lists", _with_different_lists(records.choices, origins)),
        Conflict("different_people", different_people["number"]),
        Conflict("different_grades", _with_different_grades(records.placements)),
        Conflict("different_results", different_results["number"]),
        Conflict("different_results", [*different_steps["number"], *different_personal_steps["number"]]),
        Conflict("enrolled_twice", different_placements["number"]),
    ]


def _with_different_grades(people: pd.DataFrame) -> list[str]:
    """Or high schools. Two rows may well give different subjects."""
    differing = disagreeing(people, ["number"], ["grades"]).dropna(subset="grades").groupby("number")["grades"]
    with_two_schools = disagreeing(people, ["number"], ["high_school"])["number"]
    return [*with_two_schools, *(str(number) for number, grades in differing if have_different_grades(grades))]


def _with_different_lists(choices: pd.DataFrame, origins: list[Origin]) -> pd.Series:
    """Those for whom one file has two rows that each hold a whole list, and not the same one."""
    listed = choices[choices["whole_list"]].drop_duplicates(["origin_id", "row", "department_id"])
    # The sum of its choices' hashes stands for a list, in whatever order it was written.
    hashes = pd.util.hash_pandas_object(listed[["department_id", "decision", "position"]].fillna(0), index=False)
    lists = hashes.groupby([listed["origin_id"], listed["row"], listed["number"]]).sum().reset_index(name="list_hash")
    lists["file"] = files_of(lists, origins)
    return disagreeing(lists, ["file", "number"], ["list_hash"])["number"]


def after_merging(records: YearRecords, merged_choices: pd.DataFrame) -> list[Conflict]:
    """`merged_choices` are the year's as they would be stored, indexed by exam number, department and entry."""
    numbers = merged_choices.index.get_level_values("number")
    enrolled_numbers = numbers[merged_choices["enrolled"] == 1]
    placed = records.placements[records.placements["placed"] == 1]
    return [
        Conflict("enrolled_twice", enrolled_numbers[enrolled_numbers.duplicated()]),
        *(Conflict(each.code, numbers[each.is_in(merged_choices)]) for each in CONTRADICTIONS),
        Conflict("list_grew_too_long", _with_overlong_lists(records.choices, numbers)),
        Conflict("placed_off_list", _placed_off_list(placed, merged_choices)),
        Conflict("enrolled_twice", _enrolled_but_placed_elsewhere(records.choices, placed)),
    ]


def _with_overlong_lists(choices: pd.DataFrame, merged_numbers: pd.Index) -> pd.Index:
    """Of the applicants in this upload, those whose choices are too many together with the stored ones."""
    list_lengths = merged_numbers.value_counts()
    overlong = list_lengths.index[list_lengths > limits.CHOICES]
    return overlong[overlong.isin(choices["number"])] if len(overlong) else overlong


def _placed_off_list(placed: pd.DataFrame, merged_choices: pd.DataFrame) -> pd.Series:
    if placed.empty:
        return placed["number"]
    is_on_list = pd.MultiIndex.from_frame(placed[APPLICATION]).isin(merged_choices.index.droplevel("entry"))
    return placed.loc[~is_on_list, "number"]


def _enrolled_but_placed_elsewhere(choices: pd.DataFrame, placed: pd.DataFrame) -> pd.Series:
    """Merging lets the placement win, so this shows only in the records themselves."""
    both = choices[choices["enrolled"] == 1].merge(placed, on="number", suffixes=("_enrolled", "_placed"))
    return both.loc[both["department_id_enrolled"] != both["department_id_placed"], "number"]


def report(conflicts: list[Conflict], records: YearRecords, already_skipped: set[str], log: MessageLog) -> set[str]:
    """Name the rows of each applicant for their first conflict only, and return the exam numbers newly found."""
    found: set[str] = set()
    for conflict in conflicts:
        fresh = set(conflict.numbers) - already_skipped - found
        if fresh:
            rows = records.about_applicants(["number", "origin_id", "row"])
            their_rows = rows[rows["number"].isin(fresh)].sort_values(["number", "origin_id", "row"])
            log.add_records(conflict.code, their_rows, quoting="number")
            found |= fresh
    return found
