"""The database as a `Market`."""

import numpy as np
import pandas as pd

from admissions.catalogue import places
from admissions.catalogue.links import lineages
from admissions.catalogue.names import stem
from admissions.models import Applicant, Choice, Department, Quota
from admissions.storage import bulk
from modeling.market import DECISIONS, TRAITS, Market, with_implied_outcomes


def load_market(last_year: int, first_year: int = 0) -> Market:
    """Rows are in the order of exam numbers and names, so that the order of loading influences nothing."""
    years = {"year__range": (first_year, last_year)}
    with bulk.snapshot():
        people = bulk.read(Applicant.objects.filter(**years), "id", "year", "number", "location")
        fields = ("year", "applicant", "department", "decision", "position", "pool", "offered", "enrolled")
        choices = pd.concat(
            [
                _coded(bulk.read(Choice.objects.filter(year=year), *fields))
                for year in sorted(set(people["year"])) or [last_year]
            ],
            ignore_index=True,
        )
        quotas = bulk.read(Quota.objects.filter(**years), "year", "department", "quota", "waitlist", "last_reached")
        departments = bulk.read(
            Department.objects.all(), "id", "key", "institution", *TRAITS, "name", ours="institution__ours"
        )
        departments, links = lineages(departments.set_index("id"))
        counties = places.counties()

    departments = departments[departments.index.isin(choices["department"].unique())].sort_values(
        ["institution", "key"]
    )
    people = people.sort_values(["year", "number"])
    person = pd.Index(people["id"]).get_indexer(choices["applicant"])
    choices = choices.assign(
        location=people["location"].map(counties).to_numpy()[person],
        pool=pd.factorize(choices["pool"], sort=True)[0] + 1,
    )
    choices = choices.iloc[np.lexsort((departments.index.get_indexer(choices["department"]), person))]
    quotas = quotas.astype(float).astype({"year": int, "department": int}).sort_values(["year", "department"])
    departments = departments.assign(subject=departments["name"].map(stem)).drop(columns="key").astype({"ours": bool})
    return with_implied_outcomes(Market(choices.reset_index(drop=True), departments, quotas, links))


def _coded(choices: pd.DataFrame) -> pd.DataFrame:
    types = dict.fromkeys(("year", "applicant", "department"), int) | dict.fromkeys(
        ("position", "offered", "enrolled"), float
    )
    return choices.astype(types).assign(
        decision=pd.Index(DECISIONS).get_indexer(choices["decision"]) + 1,
        pool=choices["pool"].astype(object).where(choices["pool"] != ""),
    )
