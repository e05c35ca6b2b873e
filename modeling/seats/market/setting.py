"""What the market model's piece holds beside the lists."""

from dataclasses import dataclass

import numpy as np

from modeling.pieces import NamedArrays


@dataclass(frozen=True)
class Setting(NamedArrays):
    """What is known beyond the lists, for each choice of the year.

    `offer_chance` is the simulation's, and `usual_yield` the share of the department's offers that are taken. Either may be NaN.
    """

    appeal: np.ndarray
    offer_chance: np.ndarray
    usual_yield: np.ndarray
