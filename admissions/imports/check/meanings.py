"""What records mean once it is known which departments are ours."""

from dataclasses import replace

import pandas as pd

from admissions.catalogue.names import base_name, is_within, stem
from admissions.imports.check.directory import Directory, is_provisional
from admissions.imports.check.entries import APPLICATION
from admissions.imports.check.identified import CHOICES, YearRecords
from admissions.imports.message_log import MessageLog, files_of
from admissions.imports.understand.records import with_problems

SOURCE = ["origin_id", "row"]
NAMING = ["institution", "department", "department_id"]


def with_statuses_on_our_choices(choices: pd.DataFrame, our_department_ids: list[int]) -> pd.DataFrame:
    """One status beside a whole list is our decision. It needs exactly one choice of ours on that list."""
    is_status = choices["beside_list"]
    if not is_status.any():
        return choices
    ours = choices[choices["department_id"].isin(our_department_ids)].drop_duplicates([*SOURCE, "department_id"])
    statuses = choices[is_status].drop(columns=NAMING).merge(ours[SOURCE + NAMING].drop_duplicates(SOURCE), on=SOURCE)
    with_several = ours.loc[ours.duplicated(SOURCE), SOURCE]
    is_stray = pd.MultiIndex.from_frame(statuses[SOURCE]).isin(pd.MultiIndex.from_frame(with_several))
    statuses = with_problems(statuses, pd.Series("stray_step", statuses.index).where(is_stray), quoting="number")
    return pd.concat([choices[~is_status], statuses[choices.columns]], ignore_index=True)


def with_ranks_as_positions(choices: pd.DataFrame, our_department_ids: list[int], log: MessageLog) -> pd.DataFrame:
    """A rank that runs on from the accepted through the wait list starts again at 1 there. The rejected have none.

    We see too little of a rival's list to tell, so its numbers stay as they are.
    """
    is_listed = choices["decision"].isin(["accepted", "waitlisted"])
    is_overall = choices["rank_kind"] == "overall"
    has_none = (choices["decision"] == "rejected") | (
        choices["rank_kind"].notna() & choices["decision"].notna() & ~is_listed
    )
    ranks_alone = choices[is_overall & choices["position"].notna() & choices[["decision", "total"]].isna().all(axis=1)]
    log.add_records("rank_alone", ranks_alone.drop_duplicates("origin_id"), quoting="department")
    position = choices["position"].mask(has_none | (is_overall & ~is_listed))
    ranked = choices[
        choices["rank_kind"].notna() & choices["position"].notna() & choices["department_id"].isin(our_department_ids)
    ]
    files = files_of(ranked, log.origins)
    for _list, rows in ranked.groupby([files, "year", "department_id", "pool"], dropna=False):
        waiting = rows[rows["decision"] == "waitlisted"]
        if len(waiting) and _runs_on(rows.drop_duplicates("number"), waiting["position"].min()):
            position[waiting.index] -= waiting["position"].min() - 1
            log.add_records("overall_rank", waiting.nsmallest(1, "position"), quoting="department")
    return choices.assign(position=position)


def _runs_on(ranked: pd.DataFrame, first_waiting: float) -> bool:
    """Under a header that does not say, only if every rank before the wait list is somebody's."""
    ahead = ranked[ranked["position"] < first_waiting]
    accepted = ranked.loc[ranked["decision"] == "accepted", "position"]
    if first_waiting == 1 or (ranked["rank_kind"] == "overall").all():
        return bool(first_waiting > 1)
    return bool(len(accepted) and accepted.max() < first_waiting and len(ahead) >= first_waiting - 1)


def with_placements_listed(
    records: YearRecords, stored: pd.DataFrame, directory: Directory, log: MessageLog
) -> YearRecords:
    """Our lists lack some rivals, the vocational ones above all, so a placement at one adds that choice.

    Not if the list has that school's department under nearly the same name: that is more likely a slip.
    """
    placed = records.placements[records.placements["placed"] == 1]
    placed = placed[~placed["department_id"].isin(directory.our_department_ids())].drop_duplicates(APPLICATION)
    if placed.empty:
        return records
    listed = pd.concat([stored.reset_index()[APPLICATION], records.choices[APPLICATION]])
    missing = placed[~pd.MultiIndex.from_frame(placed[APPLICATION]).isin(pd.MultiIndex.from_frame(listed))]
    added = missing[~missing["number"].isin(_with_nearly_the_same(missing, listed, directory))]
    log.add_records("placement_added", added, quoting="department")
    as_choices = added.reindex(columns=CHOICES.columns).assign(whole_list=False, beside_list=False)
    return replace(records, choices=pd.concat([records.choices, CHOICES.conform(as_choices)], ignore_index=True))


def with_choices_respelled(choices: pd.DataFrame, stored: pd.DataFrame, directory: Directory) -> set[str]:
    """Those who would get a rival that is new to us, beside a stored one of nearly that name which the files lack."""
    new_rival_ids = set(filter(is_provisional, directory.entries)).difference(directory.our_department_ids())
    is_new_rival = choices["department_id"].isin(new_rival_ids)
    if stored.empty or not is_new_rival.any():
        return set()
    listed = stored.reset_index()[APPLICATION]
    not_in_files = listed[~pd.MultiIndex.from_frame(listed).isin(pd.MultiIndex.from_frame(choices[APPLICATION]))]
    return _with_nearly_the_same(choices[is_new_rival], not_in_files, directory)


def _with_nearly_the_same(arriving: pd.DataFrame, listed: pd.DataFrame, directory: Directory) -> set[str]:
    pairs = arriving[APPLICATION].merge(listed, on="number", suffixes=("", "_listed"))
    return {number for number, *ids in pairs.itertuples(index=False) if _are_nearly_one(directory, *ids)}


def _are_nearly_one(directory: Directory, first_id: int, second_id: int) -> bool:
    """Two tracks of a department are two, but a name with no track may be either."""
    first, second = directory.entries[first_id], directory.entries[second_id]
    names = first.department.name, second.department.name
    shorter, longer = sorted(map(stem, names), key=len)
    is_alike = shorter == longer or (not shorter.isascii() and is_within(shorter, longer))
    return first.school is second.school and is_alike and any(base_name(name) == name for name in names)
