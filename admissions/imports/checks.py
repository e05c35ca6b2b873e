"""Independent checks on one year's rows. Each yields a message's code and the exam numbers that it is about."""

from collections.abc import Iterator

import pandas as pd

from admissions.imports.merge import Incoming
from admissions.imports.reading import RESULT
from admissions.imports.state import State, numbers

Findings = Iterator[tuple[str, pd.Series | pd.Index]]


def disagreeing(rows: pd.DataFrame, keys: list[str], values: list[str]) -> pd.DataFrame:
    """The rows whose key has two different known values in some column."""
    repeated = rows[rows.duplicated(keys, keep=False)]
    distinct = repeated.groupby(keys, sort=False)[values].transform("nunique")
    return repeated[(distinct > 1).any(axis=1)]


def within_files(incoming: Incoming, files: list[str], stored: pd.Index) -> Findings:
    choices, placements, _ = incoming
    whole = choices[choices["whole"]].drop_duplicates(["source", "row", "department_id"])
    lines = pd.util.hash_pandas_object(whole[["department_id", "decision", "position"]].fillna(0), index=False)
    lists = lines.groupby([whole["source"], whole["row"], whole["number"]]).sum().reset_index(name="list")
    lists["file"] = [files[source] for source in lists["source"]]
    yield "different_lists", disagreeing(lists, ["file", "number"], ["list"])["number"]

    people = pd.concat([rows[["number", "name", "location"]] for rows in (choices, placements)]).drop_duplicates()
    yield "different_people", disagreeing(people, ["number"], ["name", "location"])["number"]
    yield "different_results", disagreeing(choices, ["number", "department_id"], list(RESULT))["number"]
    yield (
        "enrolled_twice",
        disagreeing(placements[placements["placed"].notna()], ["number"], ["department_id"])["number"],
    )

    arriving = set(people["number"])
    unpadded = {number.lstrip("0") for number in (*stored, *arriving) if number.startswith("0") and number.isdigit()}
    everybody = pd.Series(sorted({*stored, *arriving}), dtype=object) if unpadded else pd.Series([], dtype=object)
    bare = everybody.map(lambda number: number.lstrip("0"))
    yield "lost_zeros", everybody[bare.duplicated(keep=False) & bare.isin(unpadded) & ~everybody.isin(stored)]


def after_merging(incoming: Incoming, state: State) -> Findings:
    choices = state["choices"]
    enrolled, rejected = choices["enrolled"] == 1, choices["decision"] == "rejected"
    places = numbers(choices)[enrolled]
    yield "enrolled_twice", places[places.duplicated()]
    yield "enrolled_unoffered", numbers(choices)[enrolled & (rejected | (choices["offered"] == 0))]
    yield "offered_rejected", numbers(choices)[rejected & (choices["offered"] == 1)]
    placed = incoming.placements[incoming.placements["placed"] == 1]
    keys = pd.MultiIndex.from_frame(placed[["number", "department_id"]])
    yield "placed_off_list", placed["number"][choices.index.get_indexer(keys) < 0]
    said = incoming.choices[incoming.choices["enrolled"] == 1].merge(placed, on="number")
    yield "enrolled_twice", said["number"][said["department_id_x"] != said["department_id_y"]]
