"""What exam grades say about each choice. Only the model of the rivals' offers learns from these columns.

Grades drift from year to year, and so does who applies. So each is measured against the same department's applicants
of the same year, and never against another year's scale.
"""

import pandas as pd

from modeling.choice.columns import Columns, in_single_precision
from modeling.choice.groups import shrunk_mean
from modeling.choice.table import ChoiceTable

PREFIX = "grade."
SHARE_BELOW = f"{PREFIX}share_below"
STRENGTH = 3  # applicants' worth of the year's mean that go into a department's


def read_grades(table: ChoiceTable) -> Columns:
    """Empty without grades."""
    if not table.grades.shape[1]:
        return {}
    by_year = pd.DataFrame(table.grades).groupby(table.years_ago)
    scaled = (table.grades - by_year.transform("mean")) / by_year.transform("std")
    scaled["mean"] = scaled.mean(axis=1)
    columns = {}
    for name, grade in scaled.items():
        usual = shrunk_mean(table.intake, grade.to_numpy(), STRENGTH, prior=0.0)
        columns[f"{PREFIX}lead.{name}"] = grade.to_numpy() - usual
    columns[SHARE_BELOW] = scaled["mean"].groupby(table.intake).rank(pct=True).to_numpy()
    return in_single_precision(columns)
