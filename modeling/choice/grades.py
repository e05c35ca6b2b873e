"""What exam grades say about each choice. Only the model of the rivals' offers learns from these columns.

Grades drift from year to year, and so does who applies. So each is measured against the same department's applicants
of the same year, and never against another year's scale.
"""

import numpy as np
import pandas as pd

from modeling.choice.bars import margins_over_bars
from modeling.choice.columns import Columns, in_single_precision
from modeling.choice.groups import shrunk_mean
from modeling.choice.table import ChoiceTable

PREFIX = "grade."
SHARE_BELOW = f"{PREFIX}share_below"
MARGIN = f"{PREFIX}margin"
STRENGTH = 3  # applicants' worth of the year's mean that go into a department's

CROWDING = 2.0  # the odds of an offer fall with this power of the number of applicants
GREATEST_GROWTH = 1.3  # the most in the years that CROWDING was tuned on; more may be a year that is partly loaded


def read_grades(table: ChoiceTable) -> Columns:
    """Empty without grades."""
    if not table.grades.shape[1]:
        return {}
    by_year = pd.DataFrame(table.grades).groupby(table.years_ago)
    scaled = (table.grades - by_year.transform("mean")) / by_year.transform("std")
    mean = scaled.mean(axis=1)

    columns = {f"{PREFIX}lead.{name}": _lead(table, grade) for name, grade in scaled.assign(mean=mean).items()}
    columns[SHARE_BELOW] = mean.groupby(table.intake).rank(pct=True).to_numpy()
    # Somebody who did not take a subject counts as being as good at it as at their others.
    filled_leads = [_lead(table, grade.fillna(mean)) for _name, grade in scaled.items()]
    columns[MARGIN] = margins_over_bars(table, np.column_stack(filled_leads))
    return in_single_precision(columns)


def _lead(table: ChoiceTable, grade: pd.Series) -> np.ndarray:
    """How far each is above the same department's applicants of that year."""
    return grade.to_numpy() - shrunk_mean(table.intake, grade.to_numpy(), STRENGTH, prior=0.0)


def in_this_years_crowd(table: ChoiceTable, offer_chances: np.ndarray) -> np.ndarray:
    """Chances learnt from the past, for a year with more or fewer applicants.

    A lead says what share of the applicants stand ahead, not how many. The seats stay, so a larger crowd raises every bar.
    """
    weighted = offer_chances * _growth(table) ** -CROWDING
    return weighted / (weighted + 1 - offer_chances)


def _growth(table: ChoiceTable) -> float:
    """This year's applicants over the latest past year's, in the median department of ours; 1 if that cannot be told."""
    latest = table.years_ago[table.is_past].min()
    now, then = (
        pd.Series(table.trait("lineage")[table.is_ours & (table.years_ago == years_ago)]).value_counts()
        for years_ago in (0, latest)
    )
    growths = (now / then).dropna()
    return float(np.clip(growths.median(), 1 / GREATEST_GROWTH, GREATEST_GROWTH)) if len(growths) else 1.0
