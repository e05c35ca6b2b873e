"""Which of a department's lists each record is about.

An application has one entry, or one for each list if the person stands on an extra quota's as well as on another.
Entries are numbered from 0. Few applications have anything to do with a pool, so those few are taken one at a time.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from admissions.imports.understand.decisions import UNNAMED_EXTRA_POOL
from admissions.models import Decision
from admissions.models.steps import LISTING
from modeling.market import DECISIONS_BEST_FIRST

APPLICATION = ["number", "department_id"]
REGULAR = ""


@dataclass
class _Entry:
    pool: str
    decision: str = ""
    position: float = 0  # 0 where it is not known
    is_placed: bool = False
    set_by_hand: frozenset[str] = frozenset()


class _Record(NamedTuple):
    label: int  # in the frame of records
    sheet: int
    pool: str
    decision: str
    position: float
    says_no: bool  # to the offer or to the placement

    @property
    def gives_a_standing(self) -> bool:
        return self.decision not in ("", Decision.WITHDRAWN) or self.position > 0


class _Assignment(NamedTuple):
    """A `pool` of None leaves the entry's as it is."""

    label: int
    entry: int
    pool: str | None


def assign_entries(records: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """The records of choices with their `entry`. One that holds for several entries is repeated.

    `stored` are the year's choices. In the result, a `pool` of "" says that the entry is on the regular list.
    """
    records = records.assign(entry=0).reset_index(drop=True)
    stored = stored.reset_index()
    with_pool = pd.concat(frame.loc[frame["pool"].notna(), APPLICATION] for frame in (records, stored))

    def involving_a_pool(frame: pd.DataFrame) -> pd.DataFrame:
        return frame[
            frame["number"].isin(with_pool["number"]) & frame["department_id"].isin(with_pool["department_id"])
        ]

    involved = involving_a_pool(records)
    if involved.empty:
        return records
    entries = _stored_entries(involving_a_pool(stored))
    sheets_with_pools = set(records.loc[records["pool"].notna(), "origin_id"])
    assignments = pd.DataFrame(
        assignment
        for application, its_records in _by_application(involved).items()
        for assignment in _assign(its_records, entries[application], sheets_with_pools)
    )
    assigned = records.loc[assignments["label"]].assign(
        entry=assignments["entry"].to_numpy(), pool=assignments["pool"].to_numpy(object)
    )
    return pd.concat([records.drop(involved.index), assigned]).sort_index(kind="stable").reset_index(drop=True)


def _without_gaps(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.fillna({"pool": REGULAR, "decision": "", "position": 0, "corrected": ""})


def _stored_entries(choices: pd.DataFrame) -> dict[tuple[str, int], list[_Entry]]:
    entries = defaultdict(list)
    for row in _without_gaps(choices).sort_values("entry").itertuples():
        entry = _Entry(row.pool, row.decision, row.position, row.enrolled == 1, frozenset(row.corrected.split()))
        entries[row.number, row.department_id].append(entry)
    return entries


def _by_application(records: pd.DataFrame) -> dict[tuple[str, int], list[_Record]]:
    grouped = defaultdict(list)
    for row in _without_gaps(records).sort_values("pool", kind="stable").itertuples():
        says_no = row.offered == 0 or row.enrolled == 0
        record = _Record(row.Index, row.origin_id, row.pool, row.decision, row.position, says_no)
        grouped[row.number, row.department_id].append(record)
    return grouped


def _assign(records: list[_Record], entries: list[_Entry], sheets_with_pools: set[int]) -> Iterator[_Assignment]:
    """One application's records, in the order of the season: who is in which pool, the lists, and then the rest."""
    pooled_in = {record.sheet for record in records if record.pool}
    about_a_list = [record for record in records if record.gives_a_standing or record.sheet in pooled_in]
    for record in sorted(about_a_list, key=lambda record: record.gives_a_standing):
        pools_in_sheet = {other.pool for other in about_a_list if other.sheet == record.sheet}
        entry, pool = _find_entry(record, entries, pools_in_sheet, record.sheet in sheets_with_pools)
        if pool is not None:
            entries[entry].pool = pool
        entries[entry].decision = record.decision or entries[entry].decision
        yield _Assignment(record.label, entry, pool)

    for record in records:
        if record not in about_a_list:
            holds_for_all = record.says_no or record.decision == Decision.WITHDRAWN
            for entry in range(len(entries) or 1) if holds_for_all else [_likeliest_seat(entries)]:
                yield _Assignment(record.label, entry, pool=None)


def _find_entry(
    record: _Record, entries: list[_Entry], pools_in_sheet: set[str], sheet_has_pools: bool
) -> tuple[int, str | None]:
    """The entry that a record about one list is for, and its pool from now on. Adds an entry if there is none."""
    for index, entry in enumerate(entries):
        if entry.pool == record.pool:
            return index, record.pool
    for index, entry in enumerate(entries):
        if entry.pool in pools_in_sheet:  # another row is about it
            continue
        if "pool" in entry.set_by_hand or _now_gets_its_pool(entry, record):
            return index, record.pool
        if entry.pool and (record.pool == UNNAMED_EXTRA_POOL or (not sheet_has_pools and _agrees(entry, record))):
            return index, None
    entries.append(_Entry(record.pool))
    return len(entries) - 1, record.pool


def _now_gets_its_pool(entry: _Entry, record: _Record) -> bool:
    """A choice list names no pools, so the first decision may show that the applicant is in one."""
    is_bare = entry.pool == REGULAR and not entry.decision and entry.set_by_hand.isdisjoint(LISTING)
    return record.pool != REGULAR and (is_bare or entry.pool == UNNAMED_EXTRA_POOL)


def _agrees(entry: _Entry, record: _Record) -> bool:
    return not entry.decision or (record.decision in ("", entry.decision) and record.position in (0, entry.position))


def _likeliest_seat(entries: list[_Entry]) -> int:
    def preference(index: int) -> tuple[bool, int, bool]:
        entry = entries[index]
        return not entry.is_placed, DECISIONS_BEST_FIRST.index(entry.decision), entry.pool != REGULAR

    return min(range(len(entries)), key=preference, default=0)
