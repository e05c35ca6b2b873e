"""What would be new, and may as well be a slip. The office is asked, with the likely match on offer."""

import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

import pandas as pd

from admissions.catalogue.names import base_name, is_within, key, stem
from admissions.imports.check.directory import NO_DEPARTMENT_ID, Directory, is_provisional
from admissions.imports.check.identified import IdentifiedRecords
from admissions.imports.message_log import MessageLog, files_of
from admissions.models import Spelling
from admissions.models.previews import AS_WRITTEN
from modeling.market import MAJORITY

FULL_NAME_OF_SCHOOL = re.compile("大學|學院|專科|學校|高中|中學")
WORD_AFTER_NAME = re.compile("(?:of)?(?:university|college|universidad)(?:of|de)?")
LEAST_LIKENESS = 0.6
MOST_SUGGESTED = 3


def ask_about_schools(
    records: IdentifiedRecords, directory: Directory, answers: Mapping[str, str], log: MessageLog
) -> None:
    """A new school whose name is a known one's short form, such as 逢甲 or 成大."""
    names = {school.key: school.name for school in directory.schools.values()}
    first_rows = _first_rows(pd.concat(frame[["department_id", "origin_id", "row"]] for frame in records.of_years()))
    asked = set()
    for department_id, origin_id, row in first_rows:
        school = directory.entries[department_id].school
        if school.id or school.key in asked or answers.get(key(school.name)) == AS_WRITTEN:
            continue
        asked.add(school.key)
        if longer := sorted((other for other in names if _is_short_for(school.key, other)), key=len):
            likely = [names[other] for other in longer[:MOST_SUGGESTED]]
            log.ask("which_school", school.name, likely, log.origins[origin_id], row)


def _is_short_for(short: str, full: str) -> bool:
    if short == full or FULL_NAME_OF_SCHOOL.search(short):
        return False
    if short.isascii():
        return WORD_AFTER_NAME.sub("", full) == short
    is_alike = is_within(short, full) or SequenceMatcher(None, short, full).ratio() >= LEAST_LIKENESS
    return is_alike and FULL_NAME_OF_SCHOOL.search(full) is not None


def ask_about_files(
    records: IdentifiedRecords, directory: Directory, answers: Mapping[str, str], log: MessageLog
) -> None:
    """A file of results with no row of ours, and mostly schools that nothing else names: they may be high schools."""
    choices = records.choices
    files = files_of(choices, log.origins)
    is_ours = choices["department_id"].isin(directory.our_department_ids())
    has_result = choices[["decision", "total", "enrolled"]].notna().any(axis=1)
    for file in sorted(set(files[has_result].unique()) - set(files[is_ours].unique())):
        elsewhere = {*records.programmes["department_id"], *choices.loc[files != file, "department_id"].unique()}
        known = {directory.entries[each].school.key for each in elsewhere if each in directory.entries}
        rows = choices[(files == file) & choices["department_id"].isin(directory.entries)]
        schools = [directory.entries[each].school for each in rows["department_id"]]
        is_new = [not school.id and school.key not in known for school in schools]
        if sum(is_new) > MAJORITY * len(rows) and answers.get(key(file)) != AS_WRITTEN:
            first = rows.iloc[is_new.index(True)]
            log.ask("whose_results", file, [], log.origins[first["origin_id"]], int(first["row"]))


def ask_about_departments(
    records: IdentifiedRecords, directory: Directory, answers: Mapping[str, str], log: MessageLog
) -> set[int]:
    """A further department of ours, in a year that has its lists or quotas. Returns the ids of all those.

    One that another year or a catalogue has is no slip, unless this year has it under a slightly different name.
    """
    spellings = Spelling.objects.filter(department__institution__ours=True).values_list("year", "department")
    stored = pd.DataFrame(list(spellings), columns=["year", "department_id"])
    vouched_ids = {*stored["department_id"], *records.programmes["department_id"]}
    rows = pd.concat(frame[["year", "department_id", "origin_id", "row"]] for frame in records.of_years())
    rows = rows[rows["department_id"].isin(directory.our_department_ids())]

    further_ids = set()
    for year, ids in stored.groupby("year")["department_id"]:
        names = sorted(directory.entries[each].department.name for each in ids)
        for department_id, origin_id, row in _first_rows(
            rows[(rows["year"] == year) & ~rows["department_id"].isin(ids)]
        ):
            further_ids.add(department_id)
            department = directory.entries[department_id].department
            is_vouched = department_id in vouched_ids or (not is_provisional(department_id) and department.given)
            has_namesake = any(_differs_only_in_ending(department.name, name) for name in names)
            if (has_namesake or not is_vouched) and answers.get(key(department.name)) != AS_WRITTEN:
                likely = _likely_matches(department.name, names)
                log.ask("which_department", department.name, likely, log.origins[origin_id], row, others=names)
    return further_ids


def _differs_only_in_ending(name: str, other: str) -> bool:
    return stem(name) == stem(other) and base_name(name) == name and base_name(other) == other


def _likely_matches(name: str, names: Iterable[str]) -> list[str]:
    likeness = {other: SequenceMatcher(None, key(name), key(other)).ratio() for other in names}
    alike = [
        other
        for other in likeness
        if is_within(stem(name), stem(other))
        or SequenceMatcher(None, stem(name), stem(other)).ratio() >= LEAST_LIKENESS
    ]
    return sorted(alike, key=likeness.__getitem__, reverse=True)[:MOST_SUGGESTED]


def _first_rows(records: pd.DataFrame) -> list[tuple[int, int, int]]:
    """For each department that they name, its id and the sheet and row where it first stands."""
    first = records[records["department_id"] != NO_DEPARTMENT_ID].drop_duplicates("department_id")
    return list(first[["department_id", "origin_id", "row"]].itertuples(index=False, name=None))
