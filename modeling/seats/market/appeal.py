"""How much each department is wanted, from the company that it keeps on people's lists.

People pass the screenings of departments that are about as hard to get into as each other, and those are mostly the
state schools' at the top. So a department's level starts as its being public or not, and is then averaged a few
times over the departments that it is listed with.
"""

import numpy as np

ROUNDS = 6
OWN_WEIGHT = 3  # in lists: what a department's level so far counts beside its company's
# Where lists sort strongly by sector, appeal has the widest spread. Where they hardly do, it says little.
SPREAD_PER_SHARE = 18.7
WIDEST_SPREAD = 1.3  # in log-odds
LEAST_SPREAD = 1e-9


def levels(person: np.ndarray, department: np.ndarray, is_public: np.ndarray) -> tuple[np.ndarray, float]:
    """From a row for each choice: each department's level in standard deviations, and the appeal of one of those."""
    level, departments = is_public.astype(float), len(is_public)
    others = np.bincount(person)[person] - 1
    company = np.bincount(department, others > 0, departments)
    for _ in range(ROUNDS):
        of_others = (np.bincount(person, level[department])[person] - level[department]) / others.clip(min=1)
        level = (np.bincount(department, of_others, departments) + OWN_WEIGHT * level) / (company + OWN_WEIGHT)
    spread = float(level[department].std())
    return (level - level[department].mean()) / max(spread, LEAST_SPREAD), min(SPREAD_PER_SHARE * spread, WIDEST_SPREAD)
