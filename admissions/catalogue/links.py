"""History across renames, splits and mergers of departments and schools."""

import pandas as pd

from admissions.models import Institution, Link
from admissions.storage import bulk


def current_schools() -> dict[int, Institution]:
    """Each school's id, with the school that it has become."""
    schools = {school.id: school for school in Institution.objects.all()}

    def current(school: Institution) -> Institution:
        return current(schools[school.successor_id]) if school.successor_id else school

    return {number: current(school) for number, school in schools.items()}


def lineages(departments: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The departments with `institution` as today's school and a `lineage`, and the links between them.

    A department keeps its lineage when its school is renamed or merged; linked departments share theirs.
    """
    schools = current_schools()
    departments = departments.assign(
        institution=departments["institution"].map({n: s.key for n, s in schools.items()}).astype(str)
    )
    lineage = (departments["institution"] + " " + departments["key"].astype(str)).astype(object)
    links = bulk.read(Link.objects.order_by("id"), "earlier", "later").astype(int)
    for pair in links.itertuples(index=False):
        joined = lineage[list(pair)]
        lineage[lineage.isin(joined)] = joined.min()
    return departments.assign(lineage=lineage.astype(str)), links
