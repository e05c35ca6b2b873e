"""Who shares our applicants, and who wins when both make an offer."""

import numpy as np
import pandas as pd

COUNTS = ["shared", "won", "lost"]


def head_to_head(ours: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """For each `side` of ours and each `rival`, counts of applicants.

    `ours` has `applicant`, `side`, `offered` and `enrolled`; `others` has `rival` in place of `side`. `shared` applied
    to both. `won` and `lost` had both offers, and took ours or theirs.
    """
    pairs = ours.merge(others, on="applicant", suffixes=("", "_there"))
    pairs = pairs[pairs["side"] != pairs["rival"]]
    both = (pairs["offered"] == 1) & (pairs["offered_there"] == 1)
    pairs = pairs.assign(shared=1, won=both & (pairs["enrolled"] == 1), lost=both & (pairs["enrolled_there"] == 1))
    return pairs.groupby(["side", "rival"])[COUNTS].sum().reset_index()


def wilson(won: np.ndarray, contests: np.ndarray, z: float = 1.6449) -> tuple[np.ndarray, np.ndarray]:
    """The 90% score interval for a share; 0 to 1 where there was no contest."""
    centre = (won + z**2 / 2) / (contests + z**2)
    margin = z * np.sqrt(won * (contests - won) / np.maximum(contests, 1) + z**2 / 4) / (contests + z**2)
    return (centre - margin).clip(0, 1), (centre + margin).clip(0, 1)
