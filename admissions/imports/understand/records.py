"""What files say, whatever their layout: four frames, in which each record remembers where it was written.

What is not known is missing (None or NaN) in every column. Yes and no are 1.0 and 0.0, so that they can be missing too.
"""

from dataclasses import dataclass

import pandas as pd

from admissions.catalogue.traits import FORMER_SUBDOMAIN
from admissions.models.steps import AFTER_PLACEMENT, BEFORE_DECISION, LISTING
from modeling.frames import FrameSchema
from modeling.market import TRAITS

STEP_TYPES = dict.fromkeys([*BEFORE_DECISION, *AFTER_PLACEMENT], float)
RESULT_COLUMNS = [*LISTING, "offered", "enrolled", *STEP_TYPES, "tie_breaks"]
CATALOGUE_COLUMNS = [*TRAITS, FORMER_SUBDOMAIN]
QUOTA_COLUMNS = ["quota", "waitlist", "last_reached"]

ANY_RECORD = FrameSchema(
    {
        "origin_id": int,  # of the sheet, in the MessageLog
        "row": int,  # as a spreadsheet shows it
        "problem": object,  # the code of the first thing in that row that could not be read
        "problem_value": object,  # what the message about it quotes
        "institution": object,  # names, as written
        "department": object,
        "code": object,  # 校系代碼
        "year": float,
    }
)
# `number` is always the exam number.
ABOUT_APPLICANT = ANY_RECORD.extended(number=object, name=object, location=object)
# `whole_list` marks the choices from a row that holds the applicant's whole list. One `beside_list` has no
# department: it is a status that stands beside that list. `rank_kind` says that `position` is, or may be, an overall rank.
CHOICES = ABOUT_APPLICANT.extended(
    decision=object,
    position=float,
    pool=object,
    offered=float,
    enrolled=float,
    **STEP_TYPES,
    tie_breaks=object,
    whole_list=bool,
    beside_list=bool,
    rank_kind=object,
)
# What is said about an applicant as a whole. `placed` is 1 with a department, 0 where the cell says nowhere, and
# otherwise missing; `means_nowhere` marks the empty cells that count as nowhere. The steps came with no department.
PLACEMENTS = ABOUT_APPLICANT.extended(placed=float, means_nowhere=bool, high_school=object, grades=object, **STEP_TYPES)
QUOTAS = ANY_RECORD.extended(pool=object, quota=float, waitlist=float, last_reached=float)
PROGRAMMES = ANY_RECORD.extended(**dict.fromkeys(CATALOGUE_COLUMNS, object))


@dataclass(frozen=True)
class Records:
    """All that one upload says. Each frame has the columns of the schema with its name."""

    choices: pd.DataFrame
    placements: pd.DataFrame
    quotas: pd.DataFrame
    programmes: pd.DataFrame

    def frames(self) -> tuple[pd.DataFrame, ...]:
        return self.choices, self.placements, self.quotas, self.programmes

    def of_years(self) -> tuple[pd.DataFrame, ...]:
        """Those that are about a year."""
        return self.choices, self.placements, self.quotas

    def years(self) -> list[int]:
        years: set[int] = set()
        for records in self.of_years():
            years.update(int(year) for year in records["year"].dropna().unique())
        return sorted(years)


def with_problems(records: pd.DataFrame, codes: pd.Series, quoting: str) -> pd.DataFrame:
    """Each record that has no problem yet gets its code, if it has one. `quoting` names the column that the message quotes."""
    is_new = codes.notna() & records["problem"].isna()
    return records.assign(
        problem=records["problem"].mask(is_new, codes),
        problem_value=records["problem_value"].mask(is_new, records[quoting]),
    )
