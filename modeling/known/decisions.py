"""Which departments have announced their decisions. A withdrawal or a few marks by hand are no announcement."""

import numpy as np
import pandas as pd

from modeling.market import ACCEPTED, NEARLY_ALL, REGULAR_POOL, UNDECIDED, WITHDRAWN, Market

LEAST_SHARE_OF_SEATS = 0.5
MOST_APPLICANTS_PER_SEAT = 5  # stands in for a quota that is not on file
INTAKE = ["year", "department"]


def has_announced(applicants: np.ndarray, decided: np.ndarray, accepted: np.ndarray, quota: np.ndarray) -> np.ndarray:
    """For departments of ours, from counts that leave out whoever is absent or has withdrawn. `quota` may be NaN.

    Either nearly everybody has a decision, or the accepted are about as many as there are seats.
    """
    seats = np.where(np.isnan(quota), applicants / MOST_APPLICANTS_PER_SEAT, np.minimum(quota, applicants))
    has_its_accepted = (accepted > 0) & (accepted >= LEAST_SHARE_OF_SEATS * seats)
    return (decided > 0) & ((decided >= NEARLY_ALL * applicants) | has_its_accepted)


def with_announced_decisions(record: Market) -> pd.DataFrame:
    """The choices with the decisions of those departments only that have announced. There the absent count as withdrawn.

    We see only a few of a rival's applicants, so any decision of a rival's counts as its announcement.
    """
    choices = record.choices
    is_out = (choices["attended"] == 0) | (choices["decision"] == WITHDRAWN)
    is_decided = ~is_out & (choices["decision"] != UNDECIDED)
    marks = {"applicants": ~is_out, "decided": is_decided, "accepted": choices["decision"] == ACCEPTED}
    grouped = pd.DataFrame(marks).groupby([choices[name] for name in INTAKE])
    regular_quotas = record.quotas.loc[record.quotas["pool"] == REGULAR_POOL, [*INTAKE, "quota"]]
    intakes = grouped.sum().reset_index().merge(regular_quotas, how="left")

    counts = (intakes[name].to_numpy() for name in ("applicants", "decided", "accepted", "quota"))
    is_ours = record.departments["ours"].reindex(intakes["department"]).to_numpy(bool)
    is_announced = np.where(is_ours, has_announced(*counts), intakes["decided"] > 0)[grouped.ngroup()]
    decision = choices["decision"].mask(is_out & (choices["decision"] == UNDECIDED), WITHDRAWN)
    return choices.assign(
        decision=decision.where(is_announced, UNDECIDED), position=choices["position"].where(is_announced)
    )
