"""The departments that an upload names: stored ones by their id, new ones by a negative number until they are saved."""

import numpy as np
import pandas as pd

from admissions.catalogue.names import base_name, key, school_key
from admissions.models import Department, Institution


class Register:
    def __init__(self) -> None:
        self.schools = {school.key: school for school in Institution.objects.all()}
        keys = {school.id: school.key for school in self.schools.values()}
        self.departments = {d.id: (keys[d.institution_id], d) for d in Department.objects.all()}
        self.ids = {(school, d.key): number for number, (school, d) in self.departments.items()}
        self.ours = next((school for school in self.schools.values() if school.ours), None)

    def school(self, name: str) -> Institution:
        return self.schools.setdefault(school_key(name), Institution(name=name, key=school_key(name)))

    def identify(self, school_name: str, name: str) -> int:
        school = self.school(school_name).key
        if (school, key(name)) not in self.ids:
            self.ids[school, key(name)] = number = -len(self.departments) - 1
            self.departments[number] = school, Department(name=name, key=key(name))
        return self.ids[school, key(name)]

    def identify_rows(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Add `department_id`, 0 where there is no department. One that is `schoolless` is taken for one of ours."""
        schoolless = frame["department"].notna() & frame["institution"].isna()
        frame = frame.assign(
            schoolless=schoolless, institution=frame["institution"].mask(schoolless, self.ours and self.ours.name)
        )
        groups = frame.groupby(["institution", "department"])
        numbers = np.array([*(self.identify(school, name) for school, name in groups.size().index), 0])
        return frame.assign(department_id=numbers[groups.ngroup().fillna(-1).to_numpy(int)])

    def own_ids(self) -> list[int]:
        return [n for n, (school, _) in self.departments.items() if self.ours and school == self.ours.key]

    def label(self, number: int) -> str:
        school, department = self.departments[number]
        return f"{self.schools[school].name} {department.name}"

    def save(self, used: set[int]) -> dict[int, int]:
        """Store our institution and the new departments in `used`, and return every department's real id."""
        if self.ours:
            Institution.objects.filter(ours=True).exclude(key=self.ours.key).update(ours=False)
            self.ours.ours = True
            self.ours.save()
            # A committee is given a department, so each of our tracks needs one to belong to.
            own = [self.departments[number][1].name for number in used.intersection(self.own_ids())]
            used = used | {self.identify(self.ours.name, base_name(name)) for name in sorted(own)}
        new = sorted(
            (self.departments[number] for number in used if number < 0), key=lambda pair: (pair[0], pair[1].key)
        )
        Institution.objects.bulk_create(
            [self.schools[k] for k in sorted({k for k, _ in new}) if not self.schools[k].id]
        )
        for school, department in new:
            department.institution = self.schools[school]
        Department.objects.bulk_create([department for _, department in new], 500)
        return {number: department.id for number, (_, department) in self.departments.items()}
