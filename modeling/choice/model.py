"""The choice model as a ranker. It is fitted on the whole university, so it is one piece."""

from collections.abc import Iterator
from dataclasses import replace

from modeling.market import Market
from modeling.pieces import Piece, pack_market, unpack_market
from modeling.ranker import DepartmentScores, Task
from modeling.settings import Settings
lazy from modeling.choice.scoring import score_year  # brings scikit-learn, which is slow to import

# How much of the past is used.
MOST_YEARS = 5
MOST_CHOICES = 750_000
LEAST_YEARS = 2  # however many choices they hold


class ChoiceRanker:
    def split(self, task: Task) -> Iterator[Piece]:
        market = task.market.of_years([task.year, *_training_years(task.market)])
        yield Piece(department=None, arrays=pack_market(replace(market, grades=market.usable_grades(task.year))))

    def solve(self, piece: Piece, year: int, settings: Settings) -> list[DepartmentScores]:
        return score_year(unpack_market(piece.arrays), year, explain=not piece.replay)


def _training_years(market: Market) -> list[int]:
    """The latest complete years that fit within the limits."""
    latest_first = sorted(market.complete_years(), reverse=True)[:MOST_YEARS]
    choices_so_far = market.choices["year"].value_counts()[latest_first].cumsum()
    years_that_fit = int((choices_so_far <= MOST_CHOICES).sum())
    return latest_first[: max(years_that_fit, LEAST_YEARS)]
