"""Each of our applications set against its rivals, as far as the decisions are known at one stage."""

from dataclasses import dataclass

import numpy as np

from modeling.choice.columns import Columns, in_single_precision, take_rows
from modeling.choice.effort import Effort
from modeling.choice.history import EASES
from modeling.choice.offers import offer_chances
from modeling.choice.standing import read_standing
from modeling.choice.table import ChoiceTable
from modeling.market import UNDECIDED, settled_offers


@dataclass(frozen=True)
class Rivals:
    """An entry for each rival in each contest, in the order of the contests."""

    contest: np.ndarray  # the position of its contest
    row: np.ndarray  # in the table
    utility: np.ndarray
    ease: np.ndarray  # of getting its offer
    offer_chance: np.ndarray


@dataclass(frozen=True)
class Contests:
    """A contest for each application of the scored year, and for each past offer of ours whose outcome is known.

    `rows` are those applications' rows in the table, and `columns` describe them.
    """

    rows: np.ndarray
    columns: Columns
    rivals: Rivals

    def __len__(self) -> int:
        return len(self.rows)

    def select(self, is_kept: np.ndarray) -> Contests:
        rivals = self.rivals
        is_rival_kept = is_kept[rivals.contest]
        new_position = is_kept.cumsum() - 1
        kept_rivals = Rivals(
            contest=new_position[rivals.contest[is_rival_kept]],
            row=rivals.row[is_rival_kept],
            utility=rivals.utility[is_rival_kept],
            ease=rivals.ease[is_rival_kept],
            offer_chance=rivals.offer_chance[is_rival_kept],
        )
        return Contests(self.rows[is_kept], take_rows(self.columns, is_kept), kept_rivals)

    def sum_over_rivals(self, values: np.ndarray) -> np.ndarray:
        """For each contest, the sum of its rivals' values."""
        return np.bincount(self.rivals.contest, values, minlength=len(self))

    def rival_odds(self) -> np.ndarray:
        """For each rival, the odds that its offer is preferred to ours."""
        return np.exp(self.rivals.utility - self.columns["utility"][self.rivals.contest])

    def nowhere_odds(self) -> np.ndarray:
        """For each contest, the odds that "none of them" is preferred to our offer."""
        return np.exp(-self.columns["utility"])


def relative_columns(table: ChoiceTable, history: Columns) -> Columns:
    """How much easier to get, and how much better liked, each choice is than the rest of its list."""
    return in_single_precision(
        {f"relative.{name}": history[name] - table.mean_over_rivals(history[name]) for name in (*EASES, "utility")}
    )


def build_contests(table: ChoiceTable, columns: Columns, is_announced: np.ndarray, effort: Effort) -> Contests:
    """`columns` are those that hold at every stage. Only the decisions of the rows in `is_announced` are read."""
    decision = np.where(is_announced, table.decision, UNDECIDED)
    columns = columns | in_single_precision(read_standing(table, columns, decision))

    is_settled_offer = settled_offers(table.offered, table.enrolled)
    rows = np.flatnonzero(table.is_ours & (~table.is_past | is_settled_offer))
    contest, rival_rows = table.pair_with_rivals(rows)
    rivals = Rivals(
        contest=contest,
        row=rival_rows,
        utility=columns["utility"][rival_rows],
        ease=columns["ease.offered"][rival_rows],
        offer_chance=offer_chances(table, columns, decision, rows[contest], rival_rows, effort),
    )
    return Contests(rows, take_rows(columns, rows), rivals)
