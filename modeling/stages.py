"""How far a season has come, and a past year put back to that stage."""

from dataclasses import replace

import numpy as np

from modeling.market import MAJORITY, REGULAR_POOL, UNDECIDED, Market
from modeling.results import DepartmentStage, Stage


def department_stages(market: Market, year: int) -> dict[int, DepartmentStage]:
    """Each of our departments' stage. The rivals' decisions count once most of its applicants' are known."""
    choices = market.choices.assign(ours=market.trait("ours"), decided=market.choices["decision"] != UNDECIDED)
    choices = choices[choices["year"] == year]
    at_rivals = choices[~choices["ours"]].groupby("applicant")["decided"].agg(known="sum", listed="size")
    by_department = choices[choices["ours"]].join(at_rivals, on="applicant").groupby("department")
    rivals_known = (by_department["known"].sum() / by_department["listed"].sum()).fillna(0)

    stages = {}
    for department, has_decided in by_department["decided"].any().items():
        stage = Stage.LISTS
        if has_decided:
            stage = Stage.EVERYBODY if rivals_known[department] > MAJORITY else Stage.OURS
        stages[int(department)] = DepartmentStage(stage, float(rivals_known[department].round(3)))
    return stages


def announced(market: Market, year: int) -> np.ndarray:
    """For each of the market's departments, whether its decisions of `year` are known.

    One that has no applicants in that year goes with the majority of its side, ours or the rivals'.
    """
    choices = market.choices.loc[market.choices["year"] == year, ["department", "decision"]]
    has_decided = (choices["decision"] != UNDECIDED).groupby(choices["department"]).any()
    is_ours = market.departments["ours"]
    side_has_decided = has_decided.groupby(is_ours).mean().reindex([False, True]).fillna(0) > MAJORITY
    return has_decided.reindex(is_ours.index).fillna(is_ours.map(side_has_decided)).to_numpy(bool)


def hide_decisions(market: Market, hidden: np.ndarray) -> Market:
    """The market without the decision, position and pool of the choices marked in `hidden`."""
    choices = market.choices
    return replace(
        market,
        choices=choices.assign(
            decision=choices["decision"].mask(hidden, UNDECIDED),
            position=choices["position"].mask(hidden),
            pool=choices["pool"].mask(hidden, REGULAR_POOL),
        ),
    )


def replay(market: Market, past_year: int, like_year: int) -> Market:
    """`past_year` before its outcomes, with the decisions of those departments only that have announced in `like_year`."""
    earlier = market.before_outcomes(past_year)
    in_past_year = (earlier.choices["year"] == past_year).to_numpy()
    still_to_announce = ~announced(market, like_year)[earlier.department_rows]
    return hide_decisions(earlier, in_past_year & still_to_announce)
