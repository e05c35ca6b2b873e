"""Tell from its columns what a table holds."""

import re
from enum import StrEnum

import pandas as pd

from admissions.catalogue.names import key
from admissions.imports.messages import Problem
from admissions.imports.understand.cells import FLAGS
from admissions.imports.understand.decisions import step_alone
from admissions.imports.understand.headers import PER_CHOICE, TIE_BREAKS
from admissions.imports.understand.people import PERSON_COLUMNS
from admissions.imports.understand.records import QUOTA_COLUMNS
from admissions.imports.understand.steps import STEP_COLUMNS
from admissions.imports.understand.tables import Table
from modeling.market import TRAITS


class Kind(StrEnum):
    CHOICES = "choices"
    PLACEMENTS = "placements"
    STEPS = "steps"  # with no department
    PEOPLE = "applicants"
    QUOTAS = "quotas"
    PROGRAMMES = "programmes"
    MINISTRY = "ministry"


REQUIRED_COLUMNS = {
    Kind.CHOICES: ("department",),
    Kind.PLACEMENTS: (),
    Kind.STEPS: (),
    Kind.PEOPLE: (),
    Kind.QUOTAS: ("department",),
    Kind.PROGRAMMES: ("institution", "department"),
    Kind.MINISTRY: ("institution", "department"),
}
COLUMNS_ABOUT_APPLICANTS = ("name", "location", "decision", "position", "offered", "enrolled", "placement")
MAY_REPEAT = ("split", "grade", "pool_decision", "pool_position")
WORD_FOR_SCHOOL = re.compile("大學|學院")


def settle_enrolled_or_placement(table: Table) -> None:
    """A header such as 分發結果 is yes or no beside each department. Anywhere else it says where somebody was placed."""
    if "applicant" not in table or "enrolled" not in table or "placement" in table:
        return
    beside_each_department = table.slot_count("enrolled") == table.slot_count("department")
    names_schools = any(WORD_FOR_SCHOOL.search(cell) for cell in pd.unique(table.columns["enrolled"][0]))
    says_yes_or_no = "department" in table and all(map(_is_yes_or_no, pd.unique(table.columns["enrolled"][0])))
    if names_schools or not (beside_each_department or says_yes_or_no):
        table.columns["placement"] = table.columns.pop("enrolled")


def _is_yes_or_no(cell: str) -> bool:
    return not cell or key(cell) in FLAGS or step_alone(cell) is not None


def kind_of(table: Table) -> Kind:
    """Raises Problem if a column is missing or repeated."""
    kind = _likely_kind(table)
    for column in REQUIRED_COLUMNS[kind]:
        if column not in table:
            raise Problem("missing_column", column)
    _check_repeats(table, kind)
    return kind


def _likely_kind(table: Table) -> Kind:
    if "applicant" in table:
        if "department" in table:
            return Kind.CHOICES
        if "placement" in table:
            return Kind.PLACEMENTS
        if _is_only_about_people(table):
            return Kind.PEOPLE
        if table.columns.keys() <= {"applicant", "year"}:
            raise Problem("numbers_alone")
        return Kind.STEPS if _has_only_steps(table) else Kind.CHOICES
    if any(column in table for column in COLUMNS_ABOUT_APPLICANTS):
        raise Problem("missing_column", "applicant")
    if any(column in table for column in QUOTA_COLUMNS):
        return Kind.QUOTAS
    if "field_code" in table:
        return Kind.MINISTRY
    if any(column in table for column in TRAITS):
        return Kind.PROGRAMMES
    # A bare list of departments is a catalogue too, unless an unknown header might be the exam number or the quota.
    every_header_known = len(table.headers) == len(table.column_at)
    if every_header_known and ("year" not in table or "code" in table):
        return Kind.PROGRAMMES
    raise Problem("missing_column", "applicant / quota" if "department" in table else "applicant")


def _is_only_about_people(table: Table) -> bool:
    """Names and places alone count only if there is no unknown header, which might be the department."""
    columns = table.columns.keys() - {"applicant", "year"}
    is_telling = any(column in table for column in PERSON_COLUMNS) or len(table.headers) == len(table.column_at)
    return bool(columns) and columns <= {"name", "location", *PERSON_COLUMNS} and is_telling


def _has_only_steps(table: Table) -> bool:
    """A decision or a tie-break needs its department, but a column of statuses may hold nothing but words such as 放棄入學."""
    if any(column in table for column in TIE_BREAKS):
        return False
    if "decision" in table:
        statuses = pd.unique(table.columns["decision"][0])
        return any(statuses) and all(step_alone(status) for status in statuses if status)
    return "institution" not in table and any(column in table for column in STEP_COLUMNS)


def _check_repeats(table: Table, kind: Kind) -> None:
    """A column about a choice comes once for each department column, or a status once beside them all. Others come once."""
    slots = table.slot_count("department") if kind == Kind.CHOICES else 1
    for column in table.columns:
        count = table.slot_count(column)
        is_per_choice = column in PER_CHOICE or column in STEP_COLUMNS
        if count > (slots if is_per_choice else 1) and column not in MAY_REPEAT:
            raise Problem("repeated_column", column)
        if is_per_choice and count < slots and (count > 1 or column in ("institution", "code")):
            raise Problem("repeated_column", "department")
