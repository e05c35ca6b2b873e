"""Exam numbers that are nearly somebody's, and names that are partly hidden."""

import re
from collections.abc import Collection, Iterable

import pandas as pd

LONG_NUMBER = re.compile(r"[A-Za-z]?\d{5,}")
# What offices put in place of a character, and what is left of one that Big5 lacks.
MASK = re.compile(r"[○◯〇●◎□■*＊?？×_＿�-]|(?<=[^\x00-\x7f])[OoXxＯｏＸｘ0０]")


def near_misses(arriving: Iterable[str], known: Collection[str], stored: Collection[str]) -> dict[str, str]:
    """The numbers that are a `known` one with zeros lost or added, or with something attached, each with its problem.

    Of two such that are both new, neither can be trusted. A `stored` number always is.
    """
    with_zeros: dict[str, set[str]] = {}  # by the number without them
    for number in known:
        if number.startswith("0"):
            with_zeros.setdefault(number.lstrip("0"), set()).add(number)
    found = {}
    for number in arriving:
        if number in stored:
            continue
        if number.isdigit():
            stem = number.lstrip("0")
            if (stem != number and stem in known) or (stem in with_zeros and with_zeros[stem] != {number}):
                found[number] = "lost_zeros"
        elif any(part != number and part in known for part in LONG_NUMBER.findall(number)):
            found[number] = "attached_number"
    return found


def is_masked(names: pd.Series) -> pd.Series:
    return names.isin([name for name in names.dropna().unique() if MASK.search(name)])


def comparable_names(people: pd.DataFrame) -> pd.Series:
    """For rows with `number` and `name`. A masked name says nothing beside a full one, and one mask is as good as another."""
    masked = is_masked(people["name"])
    if not masked.any():
        return people["name"]
    has_full_name = people["number"].isin(people.loc[~masked & people["name"].notna(), "number"])
    same_mask = {name: MASK.sub("○", name) for name in people.loc[masked, "name"].unique()}
    return people["name"].mask(masked, people["name"].map(same_mask)).mask(masked & has_full_name)
