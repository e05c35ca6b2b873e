"""How often a subdomain inferred from similar names is right, in one of the Ministry's tables.

Undergraduate departments are hidden from the catalogue, a tenth at a time, and inferred again from the rest.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from admissions.catalogue.names import stem
from admissions.catalogue.similar import LEAST_SHARE, nearest

FOLDS = 10


def accuracy(path: Path, unit: str, least_share: float = LEAST_SHARE) -> tuple[int, float, float]:
    """How many were hidden, the share that got a guess, and the share of guesses that were right."""
    table = pd.read_csv(path, dtype=str).assign(graduate=lambda t: ~t["等級別"].str.contains("學士|四技"))
    table = table.sort_values("graduate", kind="stable").drop_duplicates(["學校名稱", "科系名稱"])
    table = table.assign(field=table["科系代碼"].str[:3], subject=table["科系名稱"].map(stem))
    groups = table.groupby(["subject"] if unit == "name" else ["學校名稱", "subject"]).ngroup().to_numpy()
    fold = np.random.default_rng(0).integers(FOLDS, size=groups.max() + 1)[groups]
    right = []
    for hidden in range(FOLDS):
        asked, known = table[(fold == hidden) & ~table["graduate"]], table[fold != hidden]
        guesses = nearest(asked["科系名稱"].tolist(), zip(known["科系名稱"], known["field"], strict=True), least_share)
        right += [
            np.nan if guess is None else guess[0] == field for guess, field in zip(guesses, asked["field"], strict=True)
        ]
    return len(right), float(1 - np.isnan(right).mean()), float(np.nanmean(right))
