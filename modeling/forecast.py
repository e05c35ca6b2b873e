"""From applicants' chances to seats filled."""

import numpy as np
from scipy.special import logit


def standing(rank: np.ndarray, applicants: np.ndarray | int) -> np.ndarray:
    """A place in the order of merit on an open scale: 0 in the middle of the applicants, positive above it."""
    return -logit(((rank - 0.5) / applicants).clip(0.01, 0.99))
