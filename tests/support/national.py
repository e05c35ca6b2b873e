"""Synthetic seasons played over a country's real first-stage lists. Only the lists are real.

A programme's appeal is the share of state schools among its applicants' other choices. Each season draws the students
anew from the lists, so that no two years have the same applicants in the same numbers.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from modeling.synthetic import Files, invent_quotas
from modeling.synthetic.season import play_season

HEADERS = {"應試號碼": "student", "學校名稱": "institution", "學系名稱": "department"}
APPEAL_PULL, APPEAL_DRIFT, OWN_APPEAL = 1.0, 0.1, 0.3
OTHER_PLANS = -1.0


def seasons_over(first_stage: Path, ours: str, years: int = 2, seed: int = 0, last_year: int = 2026) -> Files:
    rng = np.random.default_rng(seed)
    lists = pd.read_csv(first_stage, dtype=str).rename(columns=HEADERS)[list(HEADERS.values())].drop_duplicates()
    by_programme = lists.groupby(["institution", "department"])
    lists = lists.assign(student=pd.factorize(lists["student"])[0], programme=by_programme.ngroup())
    programmes = by_programme.size().index.to_frame(index=False)
    is_public = programmes["institution"].str.match("國立|臺北市立").to_numpy()
    of_student = pd.Series(is_public[lists["programme"]], lists.index).groupby(lists["student"]).transform("mean")
    level = of_student.groupby(lists["programme"]).mean().to_numpy()
    level = (level - level.mean()) / level.std()
    appeal = level + rng.normal(0, OWN_APPEAL, len(level))
    quotas = invent_quotas(np.bincount(lists["programme"]), rng)

    students, seasons = lists["student"].max() + 1, []
    for year in range(last_year - years + 1, last_year + 1):
        appeal = appeal + rng.normal(0, APPEAL_DRIFT, len(appeal))
        drawn = pd.DataFrame({"original": rng.integers(students, size=students), "student": np.arange(students)})
        choices = drawn.merge(lists.rename(columns={"student": "original"}))
        student, programme = choices["student"].to_numpy(), choices["programme"].to_numpy()
        their_level = pd.Series(level[programme]).groupby(student).transform("mean")
        other_plans = rng.normal(OTHER_PLANS, 1, students)[student] + APPEAL_PULL * their_level
        choices["ability"] = their_level + rng.normal(0, 0.6, students)[student]
        choices["liking"] = APPEAL_PULL * appeal[programme] + rng.gumbel(0, 0.8, len(choices)) - other_plans
        entries = play_season(choices, quotas, rng)
        seasons.append(entries.assign(year=year, applicant=(entries["student"] + year * 10**5).astype(str)))

    entries = pd.concat(seasons, ignore_index=True).assign(name=None, location=None)
    named = quotas.join(programmes, on="programme").merge(pd.Series(entries["year"].unique(), name="year"), how="cross")
    return Files.of(entries, named, programmes.assign(sector=np.where(is_public, "public", "private")), ours)
