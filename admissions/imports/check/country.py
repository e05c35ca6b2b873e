"""What an upload says of the rest of the country: nameless lists, and the rivals' quotas and depths."""

from itertools import pairwise

import numpy as np
import pandas as pd
from msgspec.structs import replace

from admissions.catalogue.names import key, school_key
from admissions.imports.check.conflicts import disagreeing
from admissions.imports.check.directory import NO_DEPARTMENT_ID, Directory
from admissions.imports.message_log import MessageLog
from admissions.models.countries import CountryRecord, PublicDepartment

# Nameless lists cannot be matched, so new ones replace the old. A few strangers in some other file must not.
LEAST_SHARE_OF_STORED = 0.5
FIGURES = ["quota", "last_reached"]

Key = tuple[str, str]  # the school's and the department's
Lists = tuple[tuple[int, ...], ...]


def lay_over_country(
    stored: CountryRecord,
    strangers: pd.DataFrame,
    applicants: int,
    quotas: pd.DataFrame,
    directory: Directory,
    log: MessageLog,
) -> CountryRecord:
    """`strangers` are the choices of those who did not apply to us, beside so many `applicants` in the same upload who did."""
    departments = {_key_of(each): each for each in stored.departments}
    listed_keys, lists = list(departments), stored.lists  # a list holds positions in `listed_keys`

    def enter(department_id: int) -> Key:
        """Among `departments`, unless it is there."""
        entry = directory.entries[department_id]
        named = PublicDepartment(entry.school.name, entry.department.name)
        departments.setdefault(_key_of(named), named)
        return _key_of(named)

    for department_id, figures in _clear_figures(quotas, log).to_dict("index").items():
        its_key = enter(department_id)
        known = {name: int(value) for name, value in figures.items() if pd.notna(value)}
        departments[its_key] = replace(departments[its_key], **known)

    choices = strangers[strangers["problem"].isna() & (strangers["department_id"] != NO_DEPARTMENT_ID)]
    people = strangers["number"].nunique()
    if people > max(applicants, LEAST_SHARE_OF_STORED * len(stored.lists)) and len(choices):
        chosen, department_ids = pd.factorize(choices["department_id"])
        listed_keys = list(map(enter, department_ids))
        lists = _as_lists(pd.factorize(choices["number"])[0], chosen)
        log.add("nameless_lists", people)
    elif people:
        log.add("not_ours", people)
    return _sorted_record(departments, listed_keys, lists)


def _sorted_record(departments: dict[Key, PublicDepartment], listed_keys: list[Key], lists: Lists) -> CountryRecord:
    """So that nothing is left of the order of a file's rows."""
    position_of = {each: position for position, each in enumerate(sorted(departments))}
    new_positions = [position_of[each] for each in listed_keys]
    renumbered = [tuple(sorted({new_positions[old] for old in each})) for each in lists]
    return CountryRecord(tuple(departments[each] for each in position_of), tuple(sorted(renumbered)))


def _key_of(department: PublicDepartment) -> Key:
    return school_key(department.school), key(department.name)


def _as_lists(person: np.ndarray, chosen: np.ndarray) -> Lists:
    by_person = chosen[np.argsort(person)].tolist()
    return tuple(tuple(by_person[start:stop]) for start, stop in pairwise([0, *np.bincount(person).cumsum().tolist()]))


def _clear_figures(quotas: pd.DataFrame, log: MessageLog) -> pd.DataFrame:
    """Of the regular lists, by department id. Nobody here can mend a public file, so what is unclear is only left out."""
    regular = quotas[quotas["pool"].fillna("") == ""]
    readable = regular[regular["problem"].isna()]
    unclear = pd.concat([regular[regular["problem"].notna()], disagreeing(readable, ["department_id"], FIGURES)])
    log.add_records("unclear_public", unclear, quoting="department")
    figures = (
        readable[~readable["department_id"].isin(unclear["department_id"])].groupby("department_id")[FIGURES].first()
    )
    if len(figures):
        log.add("other_quotas", len(figures))
    return figures
