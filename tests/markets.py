"""Markets for tests: tiny ones written out by hand, and synthetic ones."""

import numpy as np
import pandas as pd

from modeling import synthetic
from modeling.market import DECISIONS, TRAITS, Market, with_implied_outcomes

SMALL = synthetic.Size(departments=4, applications=700, years=4)


def market_of(choices, programmes, quotas=None, ours="Us", links=()):
    """A Market from frames or lists of dicts in the plain layouts."""
    programmes = pd.DataFrame(programmes).reindex(columns=["institution", "department", *TRAITS])
    programmes = programmes.astype(object).fillna("").astype(str)
    names = pd.MultiIndex.from_frame(programmes[["institution", "department"]])

    def coded(frame):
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
    columns = {"year": int, "department": int, "quota": float, "waitlist": float, "last_reached": float}
    quotas = (pd.DataFrame() if quotas is None else coded(pd.DataFrame(quotas))).reindex(columns=list(columns))
    departments = programmes.rename(columns={"department": "name"})
    departments = departments.assign(
        ours=departments["institution"] == ours, subject=departments["name"], lineage=np.arange(len(departments))
    )
    links = pd.DataFrame(list(links), columns=["earlier", "later"], dtype=int)
    return Market(choices, departments, quotas.astype(columns), links)


def synthetic_market(size=SMALL, seed=0, change=lambda choices: choices):
    files = synthetic.simulate(size, seed=seed)
    return with_implied_outcomes(market_of(change(files.choices), files.programmes, files.quotas, synthetic.OURS))


def rankings(method, market, year, settings):
    pieces = method.split(market.before_outcomes(year), year, settings)
    return [ranking for piece in pieces for ranking in method.solve(piece, year, settings)]
