"""Before merging: leave out the records that are not ours or cannot be read, and say so."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from admissions.imports import limits
from admissions.imports.check.conflicts import disagreeing
from admissions.imports.check.directory import NO_DEPARTMENT_ID, Directory, is_provisional
from admissions.imports.check.identified import IdentifiedRecords, YearRecords
from admissions.imports.check.people import near_misses
from admissions.imports.message_log import MessageLog
from admissions.imports.understand.records import CATALOGUE_COLUMNS, QUOTA_COLUMNS, with_problems

# After one of these, the department that a row seems to name may not be the one that was meant.
PROBLEMS_THAT_HIDE_THE_DEPARTMENT = ["no_department", "no_school", "extra_cells"]


@dataclass(frozen=True)
class Screened:
    """A year's records that are ours and can be read, and the exam numbers that have a row that cannot.

    The choices of `strangers` and the `public_quotas` are what is left, which is about the rest of the country.
    """

    records: YearRecords
    unreadable_numbers: set[str]
    strangers: pd.DataFrame
    public_quotas: pd.DataFrame


def report_unknown_schoolless(records: IdentifiedRecords, asked_ids: set[int], log: MessageLog) -> None:
    """A department with no school must be known as ours, or an unrecognised header would make every rival ours.

    It is known if it is stored, if it has a quota in this upload, or if another record names it with its school.
    Those of `asked_ids` have a question of their own.
    """
    vouched_ids = {*records.quotas["department_id"], *asked_ids}
    for frame in (records.programmes, records.choices, records.placements):
        vouched_ids.update(frame.loc[~frame["schoolless"], "department_id"].unique())
    for frame in (records.choices, records.placements):
        schoolless = frame[frame["schoolless"] & frame["problem"].isna()]
        new_ids = {id_ for id_ in schoolless["department_id"].unique() if is_provisional(id_)}
        unknown = schoolless[schoolless["department_id"].isin(new_ids - vouched_ids)]
        log.add_records("not_our_department", unknown, quoting="department")


def report_yearless(records: IdentifiedRecords, log: MessageLog) -> None:
    """A record whose year cannot be read is screened with no year, so its problem is told here."""
    for frame in (records.choices, records.placements, records.quotas):
        log.add_unreadable(frame[frame["year"].isna()])


def screen_programmes(programmes: pd.DataFrame, log: MessageLog) -> pd.DataFrame:
    """Two sheets may differ about a department, and then the later one counts. One sheet may not."""
    return _readable_and_agreeing(programmes, ["origin_id", "department_id"], CATALOGUE_COLUMNS, log)


def screen_year(
    records: YearRecords,
    directory: Directory,
    stored_numbers: Iterable[str],
    lists_with_stored_quota: pd.Index,
    log: MessageLog,
) -> Screened:
    # A record with no department cannot be shown to be somebody else's.
    possibly_our_ids = [*directory.our_department_ids(), NO_DEPARTMENT_ID]
    strangers = _strangers(records, possibly_our_ids, stored_numbers)
    records, doubtful = _with_near_misses_marked(records, strangers, set(stored_numbers))
    strangers -= doubtful
    their_choices = records.choices[records.choices["number"].isin(strangers)]
    records = records.without_applicants(strangers)
    if strangers and records.choices.empty and records.placements.empty and directory.ours:
        log.add("nobody", directory.ours.name)
    elif only_placed := strangers.difference(their_choices["number"].unique()):
        log.add("not_ours", len(only_placed))

    rows = records.about_applicants(["number", "origin_id", "row", "problem", "problem_value"])
    unreadable = rows[rows["problem"].notna()]
    log.add_unreadable(unreadable)
    our_quotas, public_quotas = _screen_quotas(records.quotas, possibly_our_ids, lists_with_stored_quota, log)
    readable = replace(
        records,
        choices=records.choices[records.choices["problem"].isna()],
        placements=records.placements[records.placements["problem"].isna()],
        quotas=our_quotas,
    )
    return Screened(readable, set(unreadable["number"].dropna()), their_choices, public_quotas)


def _strangers(records: YearRecords, possibly_our_ids: list[int], stored_numbers: Iterable[str]) -> set[str]:
    """The exam numbers of those who surely did not apply to us. Somebody whose unreadable row may be ours is kept."""
    choices = records.choices
    names_ours = choices["department_id"].isin(possibly_our_ids)
    department_is_doubtful = choices["problem"].isin(PROBLEMS_THAT_HIDE_THE_DEPARTMENT)
    list_is_doubtful = choices["whole_list"] & choices["problem"].notna()
    possibly_ours = choices.loc[names_ours | department_is_doubtful | list_is_doubtful, "number"]
    everybody = {*choices["number"].dropna().unique(), *records.placements["number"].dropna()}
    return everybody.difference(stored_numbers, possibly_ours.unique())


def _with_near_misses_marked(
    records: YearRecords, strangers: set[str], stored: set[str]
) -> tuple[YearRecords, set[str]]:
    """Also returns their numbers, which might otherwise pass for a stranger's or a new applicant's."""
    arriving = {*records.choices["number"].dropna().unique(), *records.placements["number"].dropna()}
    problems = near_misses(arriving, known=stored | (arriving - strangers), stored=stored)
    if not problems:
        return records, set()

    choices, placements = (
        with_problems(rows, rows["number"].map(problems), quoting="number")
        for rows in (records.choices, records.placements)
    )
    return replace(records, choices=choices, placements=placements), set(problems)


def _screen_quotas(
    quotas: pd.DataFrame, possibly_our_ids: list[int], lists_with_stored_quota: pd.Index, log: MessageLog
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Ours, and the public ones: the rivals', and our own depths in a year whose quotas we do not have."""
    is_ours = quotas["department_id"].isin(possibly_our_ids)
    rivals, quotas = quotas[~is_ours], quotas[is_ours].fillna({"pool": ""})
    # A row may give only a wait list's length, provided that the quota is stored or on another row.
    gives_quota = quotas["quota"].notna() & quotas["problem"].isna()
    lists = pd.MultiIndex.from_frame(quotas[["department_id", "pool"]])
    lacks_quota = quotas["problem"].isna() & ~lists.isin([*lists_with_stored_quota, *lists[gives_quota]])
    is_depth_alone = lacks_quota & quotas["waitlist"].isna() & quotas["last_reached"].notna()
    quotas = quotas.assign(problem=quotas["problem"].mask(lacks_quota & ~is_depth_alone, "no_quota"))
    ours = _readable_and_agreeing(quotas[~is_depth_alone], ["department_id", "pool"], QUOTA_COLUMNS, log)
    return ours, pd.concat([rivals, quotas[is_depth_alone]])


def _readable_and_agreeing(records: pd.DataFrame, keys: list[str], values: list[str], log: MessageLog) -> pd.DataFrame:
    log.add_unreadable(records)
    readable = records[records["problem"].isna()]
    clashing = disagreeing(readable, keys, values)
    log.add_records("different_values", clashing, quoting="department")
    return readable.drop(clashing.index)


def has_overlong_list(choices: pd.DataFrame) -> bool:
    """Which is what comes of taking a column that many people share for the exam number."""
    list_lengths = choices.drop_duplicates(["number", "department_id"])["number"].value_counts()
    return bool((list_lengths > limits.CHOICES).any())
