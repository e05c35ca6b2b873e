"""The central placement: deferred acceptance, in which every department calls down its list until it is full."""

import numpy as np
from numba import njit

NOWHERE = -1


@njit(cache=True)
def place(
    person: np.ndarray,
    liking: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    seats: np.ndarray,
    other_plans: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`person` and `liking` have a row for each place on a list; department d's are from `starts[d]` to `stops[d]`, best first.

    Somebody takes an offer that they like better than their `other_plans` and than the seat that they hold, whose
    department then calls on. Returns for each department the seats filled, the last place seated and the offers made.
    """
    best_liking = other_plans.copy()
    seated_in, seated_from = np.full(len(other_plans), NOWHERE), np.full(len(other_plans), NOWHERE)
    next_row, filled = starts.copy(), np.zeros(len(seats), np.int64)
    calling = list(range(len(seats)))
    while calling:
        department = calling.pop()
        while filled[department] < seats[department] and next_row[department] < stops[department]:
            row = next_row[department]
            next_row[department] += 1
            called = person[row]
            if liking[row] > best_liking[called]:
                if seated_in[called] != NOWHERE:
                    filled[seated_in[called]] -= 1
                    calling.append(seated_in[called])
                best_liking[called], seated_in[called], seated_from[called] = liking[row], department, row
                filled[department] += 1

    last_seated = np.zeros(len(seats), np.int64)
    for called, department in enumerate(seated_in):
        if department != NOWHERE:
            last_seated[department] = max(last_seated[department], seated_from[called] - starts[department] + 1)
    return filled, last_seated, next_row - starts


def compile_now() -> None:
    """So that an install does it once for every home."""
    nothing = np.zeros(0, np.int64)
    place(nothing, np.zeros(0), nothing, nothing, nothing, np.zeros(0))
