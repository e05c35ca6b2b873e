"""The database as a `Market`."""

import numpy as np
import pandas as pd
from django.db.models import Case, QuerySet, When

from admissions.catalogue import places
from admissions.catalogue.links import lineages
from admissions.catalogue.names import stem
from admissions.models import Applicant, Choice, Department, Quota
from admissions.storage import bulk
from modeling.market import DECISIONS, QUOTAS, REGULAR_POOL, TRAITS, UNDECIDED, Market, with_implied_outcomes

DECISION_CODE = Case(*(When(decision=name, then=code) for code, name in enumerate(DECISIONS, 1)), default=UNDECIDED)


def load_market(last_year: int, first_year: int = 0, applying_to: list[int] | None = None) -> Market:
    """The lists of these years: everybody's, or those of the people `applying_to` some departments.

    Rows are in the order of exam numbers and names, so that the order of loading influences nothing.
    """
    years = first_year, last_year
    applicants = Applicant.objects.filter(year__range=years)
    choice_rows = Choice.objects.filter(year__range=years)
    if applying_to is not None:
        applicant_ids = choice_rows.filter(department__in=applying_to).values("applicant")
        applicants = Applicant.objects.filter(id__in=applicant_ids)
        choice_rows = Choice.objects.filter(applicant__in=applicant_ids)

    with bulk.snapshot():
        people = bulk.read(applicants, "id", "year", "number", "location").sort_values(["year", "number"])
        counties = people["location"].map(places.counties())
        choices = _read_choices(choice_rows)
        quotas = bulk.read(Quota.objects.filter(year__range=years), *QUOTAS.columns)
        departments, links = _read_departments(choices["department"].unique())

    person_row = pd.Index(people["id"]).get_indexer(choices["applicant"])
    department_row = departments.index.get_indexer(choices["department"])
    choices = choices.assign(year=people["year"].to_numpy()[person_row], location=counties.array.take(person_row))
    choices = choices.iloc[np.lexsort((department_row, person_row))].reset_index(drop=True)
    return with_implied_outcomes(Market.of(choices, departments, quotas.sort_values(["year", "department"]), links))


def _read_choices(rows: QuerySet[Choice]) -> pd.DataFrame:
    """The columns of CHOICES that do not come from the applicant."""
    choices = bulk.read_integers(
        rows,
        *("id", "applicant", "department", "position"),
        decision=DECISION_CODE,
        offered=bulk.flag("offered"),
        enrolled=bulk.flag("enrolled"),
    )
    for name in ("position", "offered", "enrolled"):
        choices[name] = choices[name].where(choices[name] != bulk.NULL_INTEGER)
    extra_quotas = bulk.read(rows.exclude(pool=""), "id", "pool")
    pool_codes = pd.Series(pd.factorize(extra_quotas["pool"], sort=True)[0] + 1, index=extra_quotas["id"].astype(int))
    return choices.assign(pool=choices["id"].map(pool_codes).fillna(REGULAR_POOL))


def _read_departments(in_use: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """DEPARTMENTS and LINKS."""
    catalogue = bulk.read(Department.objects.all(), "id", "key", "name", *TRAITS, ours="institution__ours")
    catalogue, links = lineages(catalogue.set_index("id"))
    departments = catalogue[catalogue.index.isin(in_use)].sort_values(["institution", "key"])
    return departments.assign(subject=departments["name"].map(stem)), links
