"""A record straight from clean frames or lists of dicts in the plain layouts, for simulations and tests."""

from typing import Any

import pandas as pd

from modeling.known import what_is_known
from modeling.market import DECISIONS, QUOTAS, TRAITS, Market
from modeling.synthetic import OURS, Files


def market_of_frames(choices: Any, programmes: Any, quotas: Any = None, ours: str = "Us", links: Any = ()) -> Market:
    programmes = pd.DataFrame(programmes).reindex(columns=["institution", "department", *TRAITS])
    programmes = programmes.astype(object).fillna("").astype(str)
    names = pd.MultiIndex.from_frame(programmes[["institution", "department"]])

    def coded(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(
            department=names.get_indexer(pd.MultiIndex.from_frame(frame[["institution", "department"]]))
        )

    def is_extra(frame: pd.DataFrame) -> pd.Series:
        return frame["pool"].notna() & frame["pool"].astype(bool)

    numbers = ["position", "attended", "total", "offered", "enrolled", "gave_up", "registered"]
    choices = coded(pd.DataFrame(choices))
    choices = choices.reindex(columns=["year", "applicant", "department", "location", "decision", "pool", *numbers])
    choices = choices.astype(dict.fromkeys(numbers, float) | {"location": object, "decision": object})
    choices = choices.assign(
        applicant=choices.groupby(["year", "applicant"]).ngroup(),
        decision=pd.Index(DECISIONS).get_indexer(choices["decision"]) + 1,
        location=choices["location"].fillna("").astype(str),
        pool=is_extra(choices),
        is_absent=choices["attended"] == 0,
        has_had_seat=choices[["gave_up", "registered"]].eq(1).any(axis=1),
    ).sort_values(["applicant", "department", "pool"], ignore_index=True)
    quotas = (pd.DataFrame() if quotas is None else coded(pd.DataFrame(quotas))).reindex(columns=QUOTAS.columns)
    quotas["pool"] = is_extra(quotas)
    departments = programmes.rename(columns={"department": "name"})
    departments = departments.assign(
        ours=departments["institution"] == ours,
        subject=departments["name"],
        lineage=departments.index.map("{:06}".format),
    )
    links = pd.DataFrame(list(links), columns=["earlier", "later"], dtype=int)
    return Market.of(choices, departments, quotas, links)


def known_market(files: Files, ours: str = OURS) -> Market:
    """As a run would read it."""
    return what_is_known(market_of_frames(files.choices, files.programmes, files.quotas, ours)).market
