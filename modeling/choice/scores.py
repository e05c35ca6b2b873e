"""Our applications' chances as each department's scores."""

import numpy as np
import pandas as pd

from modeling.choice.table import ChoiceTable
from modeling.paper.matching import levels
from modeling.ranker import SCORES, DepartmentScores
from modeling.results import Explanation


def split_by_department(
    method: str, table: ChoiceTable, rows: np.ndarray, chance: np.ndarray, explanations: list[Explanation] | None
) -> list[DepartmentScores]:
    department_ids = table.department_ids(rows)
    departments = []
    for department_id in np.unique(department_ids).tolist():
        positions = np.flatnonzero(department_ids == department_id)
        scores = pd.DataFrame(
            {
                "applicant": table.applicant_id[rows[positions]],
                "score": chance[positions],
                "probability": chance[positions],
                "level": levels(chance[positions], table.decision[rows[positions]]),
            }
        )
        explained = None if explanations is None else [explanations[position] for position in positions]
        departments.append(DepartmentScores(method, department_id, SCORES.conform(scores), explanations=explained))
    return departments
