"""A Market straight from clean frames or lists of dicts in the plain layouts, for simulations and tests."""

from typing import Any

import pandas as pd

from modeling.market import DECISIONS, QUOTAS, TRAITS, Market


def market_of_frames(choices: Any, programmes: Any, quotas: Any = None, ours: str = "Us", links: Any = ()) -> Market:
    programmes = pd.DataFrame(programmes).reindex(columns=["institution", "department", *TRAITS])
    programmes = programmes.astype(object).fillna("").astype(str)
    names = pd.MultiIndex.from_frame(programmes[["institution", "department"]])

    def coded(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(
            department=names.get_indexer(pd.MultiIndex.from_frame(frame[["institution", "department"]]))
        )

    numbers = ["position", "offered", "enrolled"]
    choices = coded(pd.DataFrame(choices))
    choices = choices.reindex(columns=["year", "applicant", "department", "location", "decision", "pool", *numbers])
    choices = choices.astype(dict.fromkeys(numbers, float) | {"location": object, "decision": object})
    choices = choices.assign(
        applicant=choices.groupby(["year", "applicant"]).ngroup(),
        decision=pd.Index(DECISIONS).get_indexer(choices["decision"]) + 1,
        location=choices["location"].fillna("").astype(str),
        pool=choices["pool"].fillna(0).astype(int),
    ).sort_values(["applicant", "department"], ignore_index=True)
    quotas = (pd.DataFrame() if quotas is None else coded(pd.DataFrame(quotas))).reindex(columns=QUOTAS.columns)
    departments = programmes.rename(columns={"department": "name"})
    departments = departments.assign(
        ours=departments["institution"] == ours,
        subject=departments["name"],
        lineage=departments.index.map("{:06}".format),
    )
    links = pd.DataFrame(list(links), columns=["earlier", "later"], dtype=int)
    return Market.of(choices, departments, quotas, links)
