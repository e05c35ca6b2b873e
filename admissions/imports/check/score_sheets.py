"""Keep a score sheet to its own department's applicants and scores. Ranks and decisions in it become an order of merit."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from admissions.catalogue.names import key
from admissions.imports.check.directory import NO_DEPARTMENT_ID
from admissions.imports.check.identified import IdentifiedRecords
from admissions.imports.check.people import near_misses
from admissions.imports.message_log import MessageLog
from admissions.imports.understand.decisions import UNNAMED_EXTRA_POOL
from admissions.imports.understand.records import with_problems
from admissions.imports.understand.score_sheets import SheetOwner
from admissions.models import Decision, Roster
from admissions.models.plans import Order, OrderBasis
from admissions.models.previews import AS_WRITTEN
from modeling.seats.merit import places_by_standing

ROWS_TOO_MANY_FOR_CHANCE = 8  # to be in the order of their exam numbers
RANKS_THAT_SHOW_A_RESTART = 3
SCORES = ["total", "tie_breaks"]


def keep_own_rows(
    records: IdentifiedRecords, owner: SheetOwner, stored: pd.DataFrame, log: MessageLog
) -> IdentifiedRecords:
    """With a problem on each row that the department may not load. `stored` are the year's choices."""
    if Roster.is_locked(owner.department.id, owner.year):
        log.add("list_locked")
    choices = records.choices
    is_own = choices["department_id"].isin([owner.department.id, NO_DEPARTMENT_ID])
    is_own &= choices["year"].isna() | (choices["year"] == owner.year)
    if not is_own.any() and not log.has_errors:
        log.add("other_sheet", owner.department.name)
    else:
        log.add_records("other_department", choices[~is_own], quoting="department")
    rows = choices[is_own]
    if len(owner.pools) == 1:
        rows = rows.assign(pool=rows["pool"].mask(rows["pool"] == UNNAMED_EXTRA_POOL, min(owner.pools)))

    strangers = set(rows["number"].dropna()) - owner.numbers
    problems = dict.fromkeys(strangers, "not_an_applicant") | near_misses(strangers, owner.numbers, owner.numbers)
    rows = with_problems(rows, rows["number"].map(problems), quoting="number")
    rows = with_problems(
        rows, _code_where(rows["pool"].notna() & ~rows["pool"].isin(owner.pools), "unknown_pool"), "pool"
    )
    absent = stored.index[_is_of(stored, owner) & (stored["attended"] == 0)].get_level_values("number")
    now_scored = rows["number"].isin(absent) & (rows["total"] > 0) & rows["attended"].isna()
    rows = with_problems(rows, _code_where(now_scored, "absent_scored"), quoting="number")
    return IdentifiedRecords(rows, records.placements[:0], records.quotas[:0], records.programmes[:0])


def _is_of(stored: pd.DataFrame, owner: SheetOwner) -> np.ndarray:
    return stored.index.get_level_values("department_id") == owner.department.id


def _code_where(is_wrong: pd.Series, code: str) -> pd.Series:
    return pd.Series(code, is_wrong.index, dtype=object).where(is_wrong)


def take_order(
    records: IdentifiedRecords, answers: Mapping[str, str], log: MessageLog
) -> tuple[IdentifiedRecords, Order | None]:
    """The records without decisions and positions, which only an approval writes, and the order if there are no totals."""
    rows = records.choices
    readable = rows[rows["problem"].isna()]
    order = None
    if readable["total"].notna().any():
        log.add("by_totals", readable.loc[readable["total"].notna(), "number"].nunique())
    elif len(readable):
        order = _order_by_ranks(readable, log) or _order_by_rows(readable, answers, log)
    without = rows.assign(decision=rows["decision"].where(rows["decision"] == Decision.WITHDRAWN), position=np.nan)
    return replace(records, choices=without), order


def _order_by_ranks(rows: pd.DataFrame, log: MessageLog) -> Order | None:
    ranked = rows.assign(pool=rows["pool"].fillna("")).drop_duplicates(["number", "pool", "decision", "position"])
    places = {}
    for pool, of_pool in ranked.groupby("pool"):
        of_pool = of_pool.assign(place=places_by_standing(of_pool["decision"], of_pool["position"]))
        of_pool = of_pool[of_pool["place"].notna()]
        log.add_records("ordered_twice", of_pool[of_pool.duplicated("number", keep=False)], quoting="number")
        if _starts_again(of_pool):
            log.add("ranks_restart", origin=log.origins[of_pool["origin_id"].iloc[0]])
        if len(of_pool):
            places[str(pool)] = dict(zip(of_pool["number"], of_pool["place"].astype(int).tolist(), strict=True))
    if not places:
        return None
    log.add("by_ranks", len(set().union(*places.values())))
    return Order(OrderBasis.RANKS, places)


def _starts_again(ranked: pd.DataFrame) -> bool:
    """Each of the first ranks is two people's, with nothing to say which of them is on the wait list."""
    shared_by = ranked.loc[ranked["decision"].isna(), "position"].value_counts()
    return all(shared_by.get(rank, 0) > 1 for rank in range(1, RANKS_THAT_SHOW_A_RESTART + 1))


def _order_by_rows(rows: pd.DataFrame, answers: Mapping[str, str], log: MessageLog) -> Order | None:
    """Only once somebody has said that this is what the rows' order means."""
    origin = log.origins[rows["origin_id"].iloc[0]]
    is_by_number = len(rows) >= ROWS_TOO_MANY_FOR_CHANCE and rows["number"].is_monotonic_increasing
    answer = "no" if is_by_number else answers.get(key(origin.file))
    if answer is None:
        log.ask("plain_order", origin.file, [], origin, others=["no"])
    elif answer == AS_WRITTEN:
        log.add_records("ordered_twice", rows[rows.duplicated(["number", "pool"], keep=False)], quoting="number")
        numbers = rows["number"].drop_duplicates()
        log.add("by_rows", len(numbers))
        return Order(OrderBasis.ROWS, {"": {number: place for place, number in enumerate(numbers, 1)}})
    elif rows[["attended", "paid", "pool", "decision"]].notna().any(axis=None):
        log.add("no_order", origin=origin)
    else:
        log.add("nothing_to_order_by", origin=origin)
    return None


def without_earlier_scores(stored: pd.DataFrame, owner: SheetOwner, skipped: set[str]) -> pd.DataFrame:
    """The year's choices, for a sheet that replaces the department's earlier one."""
    is_replaced = _is_of(stored, owner) & ~stored.index.get_level_values("number").isin(skipped)
    return stored.assign(**{column: stored[column].mask(is_replaced) for column in SCORES})


def count_earlier_scores(stored: pd.DataFrame, owner: SheetOwner, rows: pd.DataFrame) -> int:
    """The applicants who have a total, and of whom these rows say nothing."""
    scored = stored.index[_is_of(stored, owner) & stored["total"].notna()].get_level_values("number")
    return len(set(scored) - set(rows["number"]))
