"""The order in which seats are offered, and what a place in it does to an applicant's chance."""

import numpy as np
from scipy.special import expit, logit

EXTREME_SHARE = 0.01  # everybody within this share of either end has the same standing
PLACES_TRIED = 25
GOLDEN_RATIO = (np.sqrt(5) - 1) / 2


def standing(rank: np.ndarray, applicants: np.ndarray | int) -> np.ndarray:
    """A place in the order of merit on an open scale: 0 in the middle of the applicants, positive above it."""
    share_above = (rank - 0.5) / applicants
    return -logit(share_above.clip(EXTREME_SHARE, 1 - EXTREME_SHARE))


def chances_at_ranks(curves: np.ndarray, ranks: np.ndarray, applicants: int) -> np.ndarray:
    """Each applicant's chance at their place in an order. `curves` has a row for each, with the fields of `Curve`."""
    return _chances_at(curves, standing(ranks, applicants))


def chances_anywhere(curves: np.ndarray, length: float, applicants: int) -> np.ndarray:
    """Each applicant's mean chance over the places on a list of that length."""
    ranks = 0.5 + length * (np.arange(PLACES_TRIED) + 0.5) / PLACES_TRIED
    return _chances_at(curves, standing(ranks, applicants)[:, None]).mean(axis=0)


def _chances_at(curves: np.ndarray, place: np.ndarray) -> np.ndarray:
    level, slope, bend = curves.T
    return expit(level + slope * place + bend * place**2)


def offer_order(keys: list[np.ndarray], chances: np.ndarray) -> np.ndarray:
    """The indices that sort by `keys`, the first key first.

    Tied applicants are dealt out by multiples of the golden ratio, in the order of their chances. So any first few of
    them are typical of all, and the order of the rows decides nothing.
    """
    by_chance = np.lexsort((chances, *keys[::-1]))
    tie_break = np.empty(len(chances))
    tie_break[by_chance] = (np.arange(len(chances)) * GOLDEN_RATIO + 0.5) % 1
    return np.lexsort((tie_break, *keys[::-1]))
