"""The stored country as the market model takes it, and its simulation as a run stores it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import astuple

from admissions import models
from admissions.catalogue import taiwan
from admissions.catalogue.names import key, school_key, stem
from admissions.models import Department, Run, Simulation
from admissions.models.countries import CountryRecord, SimulatedWaitlists, Waitlist
from admissions.storage import bulk
from modeling.market import COUNTRY_DEPARTMENTS, Country, Market
from modeling.pieces import pack
from modeling.ranker import Task

DECIMALS = 4


def with_countries(market: Market, years: list[int]) -> Market:
    """A year with no public file has just the departments that our own applicants chose."""
    stored = dict(
        models.Country.objects.filter(year__in=[*years, *(year - 1 for year in years)]).values_list("year", "record")
    )
    empty = CountryRecord()
    return replace(
        market,
        countries={
            year: _country(market, year, stored.get(year, empty), stored.get(year - 1, empty)) for year in years
        },
    )


def _keys(rows: pd.DataFrame) -> pd.Index:
    return pd.Index(
        [f"{school_key(school)} {key(name)}" for school, name in zip(rows["school"], rows["name"], strict=True)],
        dtype=object,
    )


def _as_frame(record: CountryRecord) -> pd.DataFrame:
    rows = pd.DataFrame(map(astuple, record.departments), columns=["school", "name", "quota", "last_reached"])
    return rows.astype({"quota": float, "last_reached": float}).set_axis(_keys(rows))


def _country(market: Market, year: int, record: CountryRecord, year_before: CountryRecord) -> Country:
    """The record's departments come first, so that its lists' indexes hold. Those that only our applicants chose follow."""
    chosen_ids = market.choices.loc[market.choices["year"] == year, "department"].unique()
    chosen = bulk.read(
        Department.objects.all(), "id", "name", "sector", school="institution__name", ours="institution__ours"
    )
    chosen = chosen[chosen["id"].isin(chosen_ids)]
    chosen = chosen.set_axis(_keys(chosen)).sort_index()
    public = _as_frame(record)
    departments = pd.concat([public, chosen.loc[~chosen.index.isin(public.index), ["school", "name"]]])
    departments = departments.join(chosen[["id", "ours"]])

    our_quotas = market.quotas[market.quotas["year"] == year].set_index("department")["quota"]
    by_name = {school: taiwan.school_traits(school).get("sector") for school in departments["school"].unique()}
    in_catalogue = chosen[chosen["sector"] != ""].groupby("school")["sector"].first()
    departments = departments.assign(
        ours=departments["ours"].eq(True),
        subject=departments["name"].map(stem),
        is_public=departments["school"].map(by_name | in_catalogue.to_dict()) == "public",
        quota=departments["id"].map(our_quotas).fillna(departments["quota"]),
        last_depth=_as_frame(year_before)["last_reached"].reindex(departments.index),
    )
    lengths = [len(each) for each in record.lists]
    return Country(
        COUNTRY_DEPARTMENTS.conform(departments.reset_index(drop=True)),
        person=np.repeat(np.arange(len(lengths)), lengths),
        department=np.array([index for each in record.lists for index in each], int),
    )


def simulation_of(run: Run, task: Task) -> Simulation | None:
    """Not yet saved. None unless the whole country is on file."""
    if (simulated := task.simulation()) is None:
        return None
    departments = task.market.countries[task.year].departments.assign(last_depth=simulated.season.last_depth)
    has_list = np.isin(departments.index, simulated.season.department)
    rows = tuple(
        _waitlist(row) if has_list[row.Index] and row.quota > 0 else None
        for row in departments.join(simulated.waitlists).itertuples()
    )
    return Simulation(run=run, waitlists=SimulatedWaitlists(rows), season=pack(simulated.season.to_arrays()))


def _waitlist(row: Any) -> Waitlist:
    return Waitlist(
        institution=row.school,
        department=row.name,
        quota=int(row.quota),
        reached=row.reached,
        low=row.low,
        high=row.high,
        expected=round(row.expected, DECIMALS),
        chance_full=round(row.chance_full, DECIMALS),
        last_year=None if np.isnan(row.last_depth) else int(row.last_depth),
        department_id=None if np.isnan(row.id) else int(row.id),
        ours=row.ours,
    )
