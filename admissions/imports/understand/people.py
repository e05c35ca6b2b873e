"""What a file says of the person and not of any choice: their high school and their exam grades."""

import re

import numpy as np
import pandas as pd

from admissions.catalogue.names import key
from admissions.imports.messages import Problem
from admissions.imports.understand import cells, steps
from admissions.imports.understand.columns import Columns
from admissions.imports.understand.headers import grade_name
from admissions.imports.understand.tables import Table
from admissions.models import named_scores
from modeling.seats.merit import NamedScore

PERSON_COLUMNS = ("high_school", "grade")
NOT_TAKEN = re.compile("未報考|未選考|未考|缺考?|無|absent")


def read_person(table: Table) -> Columns:
    names = [grade_name(table.headers[index]) for index in table.indexes_of.get("grade", ())]
    if len(set(names)) < len(names):
        raise Problem("repeated_column", "grade")
    grades = np.full(table.row_count, None)
    if names:
        rows = zip(*(table.read_column("grade", _grade, slot) for slot in range(len(names))), strict=True)
        known = (
            sorted(NamedScore(*each) for each in zip(names, row, strict=True) if each[1] is not None) for row in rows
        )
        grades[:] = [named_scores.as_text(each) or None for each in known]
    return {"high_school": table.read_column("high_school", cells.personal_text), "grades": grades}


def _grade(cell: str) -> float | None:
    if NOT_TAKEN.fullmatch(key(cell)):
        return None
    return steps.total(cells.plain(cell).removesuffix("級分").removesuffix("級"))


def with_all_grades(texts: pd.Series) -> str:
    """Each subject's last grade among these."""
    scores = {each.name: each for text in texts for each in named_scores.from_text(text)}
    return named_scores.as_text(scores[name] for name in sorted(scores))


def have_different_grades(texts: pd.Series) -> bool:
    scores = {each for text in texts for each in named_scores.from_text(text)}
    return len({each.name for each in scores}) < len(scores)
