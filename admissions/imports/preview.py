"""A proposal as the office sees it: counts, messages, and a few of the values that would be replaced or removed."""

from collections.abc import Iterator
from itertools import islice

import pandas as pd

from admissions.imports.check.directory import Directory, is_provisional
from admissions.imports.merge.changes import TableChange, YearChange
from admissions.imports.merge.year_data import differing_cells
from admissions.imports.proposal import Proposal, YearProposal
from admissions.models.previews import CatalogueCounts, Preview, Replacement, RowCounts, YearSummary

MOST_EXAMPLES = 12

# What indexes a row: an applicant's exam number, a quota's department id and pool, or a choice's number, id and entry.
RowKey = str | tuple[int, str] | tuple[str, int, int]


def build_preview(proposal: Proposal) -> Preview:
    directory = proposal.directory
    added = sum(is_provisional(change.department_id) for change in proposal.catalogue)
    return Preview(
        blocked=proposal.blocked,
        institution=directory.ours.name if directory.ours else "",
        sheets=tuple(proposal.sheets),
        messages=proposal.log.messages(),
        years=tuple(_summarise_year(year, directory) for year in proposal.years),
        catalogue=CatalogueCounts(added=added, changed=len(proposal.catalogue) - added),
    )


def _summarise_year(proposal: YearProposal, directory: Directory) -> YearSummary:
    change = proposal.change
    return YearSummary(
        year=change.year,
        applicants=_count_rows(change.applicants),
        choices=_count_rows(change.choices),
        quotas=_count_rows(change.quotas),
        skipped=proposal.skipped_applicants,
        absent=proposal.not_in_files,
        replaced=tuple(islice(_replacements(change, directory), MOST_EXAMPLES)),
        removed=tuple(_label(key, directory) for key in change.choices.removed.index[:MOST_EXAMPLES]),
    )


def _count_rows(table: TableChange) -> RowCounts:
    return RowCounts(added=len(table.added), changed=len(table.changed_to), removed=len(table.removed))


def _replacements(change: YearChange, directory: Directory) -> Iterator[Replacement]:
    """Known values that change. Filling in an unknown one replaces nothing."""
    for table in (change.quotas, change.applicants, change.choices):
        is_replaced = differing_cells(table.changed_from, table.changed_to) & table.changed_from.notna()
        is_replaced = is_replaced.drop(columns="corrected")
        for key in is_replaced.index[is_replaced.any(axis=1)]:
            for column in is_replaced.columns[is_replaced.loc[key]]:
                yield Replacement(
                    what=_label(key, directory),
                    column=column,
                    old=_as_text(table.changed_from.at[key, column]),
                    new=_as_text(table.changed_to.at[key, column]),
                )


def _label(key: RowKey, directory: Directory) -> str:
    match key:
        case (str(number), department_id, _entry):
            return f"{number} {directory.label(int(department_id))}"
        case (department_id, str(pool)):
            return f"{directory.label(int(department_id))} {pool}".strip()
    return str(key)


def _as_text(value: str | float) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, str):
        return value
    return f"{value:.10g}"
