"""History across renames, splits and mergers of departments and schools."""

from typing import NamedTuple

import pandas as pd

from admissions.models import Department, Institution, Link, Spelling
from admissions.storage import bulk
from modeling.market import LINKS, ancestors


class Lineages(NamedTuple):
    departments: pd.DataFrame  # as given, with `institution` and `lineage`
    links: pd.DataFrame  # the ids of each link's `earlier` and `later` department


def current_schools() -> dict[int, Institution]:
    """Each school's id, with the school that it has become."""
    schools = {school.id: school for school in Institution.objects.all()}

    def current(school: Institution) -> Institution:
        return current(schools[school.successor_id]) if school.successor_id else school

    return {school_id: current(school) for school_id, school in schools.items()}


def read_links() -> pd.DataFrame:
    return LINKS.conform(bulk.read(Link.objects.order_by("id"), *LINKS.columns))


def ancestors_of(department_id: int) -> list[int]:
    """The ids of the departments that this one continues, directly or not."""
    return ancestors(read_links(), department_id)


def heirs_in(year: int) -> dict[int, int]:
    """For each department that has ended by `year` and goes on there as exactly one, the id of that one."""
    if not (Link.objects.exists() or Institution.objects.exclude(successor=None).exists()):
        return {}
    lineage = lineages(bulk.read(Department.objects.all(), "id").set_index("id")).departments["lineage"]
    is_listed = lineage.index.isin(Spelling.objects.filter(year=year).values_list("department", flat=True))
    only_heirs = lineage[is_listed].drop_duplicates(keep=False)
    heir_ids = lineage[~is_listed].map(pd.Series(only_heirs.index, only_heirs.to_numpy()))
    return heir_ids.dropna().astype(int).to_dict()


def lineages(departments: pd.DataFrame) -> Lineages:
    """For a frame of all departments, indexed by id. Adds `institution`, the key of today's school, and `lineage`.

    A department keeps its lineage when its school is renamed or merged; linked departments share theirs.
    """
    stored = bulk.read(Department.objects.all(), "id", "key", "institution_id").set_index("id")
    key_today = {school_id: school.key for school_id, school in current_schools().items()}
    school_keys = stored["institution_id"].map(key_today).astype(str)
    lineage = (school_keys + " " + stored["key"].astype(str)).astype(object)

    links = read_links()
    for earlier_id, later_id in zip(links["earlier"], links["later"], strict=True):
        # Two lineages become one, under the name that sorts first.
        joined = [lineage[earlier_id], lineage[later_id]]
        lineage[lineage.isin(joined)] = min(joined)
    departments = departments.assign(
        institution=school_keys.reindex(departments.index), lineage=lineage.astype(str).reindex(departments.index)
    )
    return Lineages(departments, links)
