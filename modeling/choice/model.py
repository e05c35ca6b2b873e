"""The choice model as a ranker. It is fitted on the whole university, so it is one piece."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from modeling.market import CHOICES, LINKS, QUOTAS, Market
from modeling.pieces import Arrays, Piece, to_records
from modeling.ranker import DepartmentScores, Task
from modeling.settings import Settings

# How much of the past is used.
MOST_YEARS = 5
MOST_CHOICES = 750_000
LEAST_YEARS = 2  # however many choices they hold

# Narrow types for the choices in a piece, which may travel to another process. A location is sent as a code.
PACKED_TYPES = {
    "year": np.int16,
    "location": np.int32,
    "decision": np.int8,
    "position": np.float32,
    "pool": np.int16,
    "attended": np.float32,
    "offered": np.float32,
    "enrolled": np.float32,
}


class ChoiceRanker:
    def split(self, task: Task) -> Iterator[Piece]:
        market = task.market.of_years([task.year, *_training_years(task.market)])
        yield Piece(department=None, arrays=_pack_market(market))

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[DepartmentScores]:
        from modeling.choice.scoring import score_year  # brings scikit-learn, which is slow to import

        return score_year(_unpack_market(piece.arrays), year, explain=not piece.replay)


def _training_years(market: Market) -> list[int]:
    """The latest complete years that fit within the limits."""
    latest_first = sorted(market.complete_years(), reverse=True)[:MOST_YEARS]
    choices_so_far = market.choices["year"].value_counts()[latest_first].cumsum()
    years_that_fit = int((choices_so_far <= MOST_CHOICES).sum())
    return latest_first[: max(years_that_fit, LEAST_YEARS)]


def _pack_market(market: Market) -> Arrays:
    """The choices, and the departments that anybody chose. Quotas stay behind, so they can never become features."""
    location_codes, location_names = pd.factorize(market.choices["location"])
    choices = market.choices[CHOICES.columns].assign(location=location_codes).astype(PACKED_TYPES)
    departments = market.departments[market.departments.index.isin(choices["department"].unique())]
    return {
        "choices": to_records(choices),
        "departments": to_records(departments.reset_index(names="id")),
        "locations": np.array(location_names, dtype=str),
    }


def _unpack_market(arrays: Arrays) -> Market:
    choices = pd.DataFrame(arrays["choices"])
    choices["location"] = pd.Categorical.from_codes(choices["location"], arrays["locations"])
    departments = pd.DataFrame(arrays["departments"]).set_index("id")
    return Market(choices, departments, QUOTAS.empty(), LINKS.empty())
