"""The ordinary ways in which an office's record of a season is partial. Each takes one year's choices, and our name."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.synthetic import Files


def _of_people(choices: pd.DataFrame, is_marked: pd.Series) -> pd.Series:
    return choices["applicant"].isin(choices["applicant"][is_marked.fillna(False)])


def _placed_with_us(choices: pd.DataFrame, ours: str) -> pd.Series:
    return _of_people(choices, (choices["institution"] == ours) & (choices["enrolled"] == 1))


def _only(choices: pd.DataFrame, columns: list[str], is_kept: pd.Series) -> pd.DataFrame:
    return choices.assign(**{name: choices[name].where(is_kept.fillna(False)) for name in columns})


def _by_chance(choices: pd.DataFrame, share: float) -> pd.Series:
    people = choices["applicant"].unique()
    return choices["applicant"].isin(people[np.random.default_rng(0).random(len(people)) < share])


def _is_ours(choices: pd.DataFrame, ours: str) -> pd.Series:
    return choices["institution"] == ours


DECISION = ["decision", "position"]
THINNINGS: dict[str, Callable[[pd.DataFrame, str], pd.DataFrame]] = {
    "as it is": lambda choices, ours: choices,
    "only our intake has outcomes": lambda choices, ours: _only(choices, ["enrolled"], _placed_with_us(choices, ours)),
    "only the placed have outcomes": lambda choices, ours: _only(choices, ["enrolled"], choices["enrolled"] == 1),
    "only our own outcomes": lambda choices, ours: _only(choices, ["enrolled"], _is_ours(choices, ours)),
    "only those who went elsewhere": lambda choices, ours: _only(
        choices, ["enrolled"], ~_placed_with_us(choices, ours)
    ),
    "half of the outcomes": lambda choices, ours: _only(choices, ["enrolled"], _by_chance(choices, 0.5)),
    "a few outcomes": lambda choices, ours: _only(choices, ["enrolled"], _by_chance(choices, 0.01)),
    "no positions on wait lists": lambda choices, ours: _only(choices, ["position"], choices["decision"] == "accepted"),
    "no wait lists": lambda choices, ours: _only(choices, DECISION, choices["decision"] == "accepted"),
    "the rejected left blank": lambda choices, ours: _only(choices, DECISION, choices["position"].notna()),
    "decisions only of the placed": lambda choices, ours: _only(choices, DECISION, choices["enrolled"] == 1),
    "no decisions of rivals": lambda choices, ours: _only(choices, DECISION, _is_ours(choices, ours)),
    "no decisions of ours": lambda choices, ours: _only(choices, DECISION, ~_is_ours(choices, ours)),
}


def thinned(files: Files, ours: str, year: int, way: str) -> Files:
    """With that year thinned that way, and without what few offices keep: `offered`, scores, later steps and depths."""
    is_thinned = files.choices["year"] == year
    bare = files.choices[is_thinned].drop(columns=["offered", "total", "gave_up", "registered"])
    choices = pd.concat([files.choices[~is_thinned], THINNINGS[way](bare, ours)]).sort_index()
    quotas = _only(files.quotas, ["waitlist", "last_reached"], files.quotas["year"] != year)
    return replace(files, choices=choices, quotas=quotas)
