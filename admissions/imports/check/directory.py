"""The schools and departments that are stored, together with the new ones that an upload names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from admissions.catalogue.names import key, school_key
from admissions.models import Department, Institution

NO_DEPARTMENT_ID = 0


def is_provisional(department_id: int) -> bool:
    """A new department has a negative id until it is saved, so that a preview need write nothing."""
    return department_id < 0


@dataclass(frozen=True)
class Entry:
    """A department with its school. Either may be unsaved."""

    school: Institution
    department: Department


class Directory:
    def __init__(self) -> None:
        self.schools = {school.key: school for school in Institution.objects.all()}
        self.ours = next((school for school in self.schools.values() if school.ours), None)
        self.entries: dict[int, Entry] = {}  # by the department's id
        self._ids_by_keys: dict[tuple[str, str], int] = {}  # by the school's key and the department's
        schools_by_id = {school.id: school for school in self.schools.values()}
        for department in Department.objects.all():
            self._add(department.id, schools_by_id[department.institution_id], department)

    def _add(self, department_id: int, school: Institution, department: Department) -> None:
        self.entries[department_id] = Entry(school, department)
        self._ids_by_keys[school.key, department.key] = department_id

    def school(self, name: str) -> Institution:
        """The school of that name, which is added if it is new."""
        if school_key(name) not in self.schools:
            self.schools[school_key(name)] = Institution(name=name, key=school_key(name))
        return self.schools[school_key(name)]

    def department_id(self, school_name: str, name: str) -> int:
        """The id of the department of that name, which is added if it is new."""
        school = self.school(school_name)
        keys = (school.key, key(name))
        if keys not in self._ids_by_keys:
            provisional_id = -len(self.entries) - 1
            self._add(provisional_id, school, Department(name=name, key=key(name)))
        return self._ids_by_keys[keys]

    def identify(self, records: pd.DataFrame) -> pd.DataFrame:
        """Add the columns `department_id` and `schoolless`. A department with no school is taken for one of ours."""
        schoolless = records["department"].notna() & records["institution"].isna()
        our_name = self.ours.name if self.ours else None
        records = records.assign(institution=records["institution"].mask(schoolless, our_name))

        by_names = records.groupby(["institution", "department"])
        id_of_group = [self.department_id(school_name, name) for school_name, name in by_names.size().index]
        # Records that name no department are in no group. They are given one of their own, at the end.
        group_of_record = by_names.ngroup().fillna(len(id_of_group)).to_numpy(int)
        department_ids = np.array([*id_of_group, NO_DEPARTMENT_ID])[group_of_record]
        return records.assign(department_id=department_ids, schoolless=schoolless)

    def our_department_ids(self) -> list[int]:
        return [department_id for department_id, entry in self.entries.items() if entry.school is self.ours]

    def label(self, department_id: int) -> str:
        entry = self.entries[department_id]
        return f"{entry.school.name} {entry.department.name}"
