"""A proposal as the office sees it: counts, messages, and a few of the values that would be replaced or removed."""

from collections.abc import Iterator
from itertools import islice

from admissions.imports.check.directory import Directory, is_provisional
from admissions.imports.merge.changes import TableChange, YearChange
from admissions.imports.merge.year_data import differing_cells
from admissions.imports.message_log import MOST_ROWS, MessageLog
from admissions.imports.proposal import Proposal, YearProposal
from admissions.imports.samples import as_text
from admissions.imports.understand.kinds import WORD_FOR_SCHOOL
from admissions.models import Choice, Quota
from admissions.models.previews import CatalogueCounts, NewNames, Preview, Question, Replacement, RowCounts, YearSummary
from modeling.market import DECISIONS

MOST_EXAMPLES = 12
MOST_WORDS, LONGEST_WORD = 30, 20
MEANINGS_OF_WORDS = {
    "bad_decision": (*DECISIONS, "absent", "gave up", ""),
    "bad_flag": ("yes", "no", "absent", "gave up", ""),
}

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
        questions=(*proposal.log.questions.values(), *_unknown_words(proposal.log)),
        new=_new_names(proposal),
    )


def _unknown_words(log: MessageLog) -> list[Question]:
    """They are conflicts, which can be skipped, but the office may say what they mean instead."""
    words = {
        example.value: message.code
        for message in log.messages(MOST_ROWS)
        if message.code in MEANINGS_OF_WORDS
        for example in message.examples
        if len(example.value) <= LONGEST_WORD and not WORD_FOR_SCHOOL.search(example.value)
    }
    return [
        Question(code, word, likely=(), others=MEANINGS_OF_WORDS[code])
        for word, code in islice(words.items(), MOST_WORDS)
    ]


def _new_names(proposal: Proposal) -> NewNames:
    entries = [proposal.directory.entries[each] for each in proposal.department_ids_in_use() if is_provisional(each)]
    pools: set[str] = set()
    for change in proposal.changes:
        pools.update(
            change.choices.added["pool"].dropna().unique(), change.choices.changed_to["pool"].dropna().unique()
        )
        pools.update(change.quotas.added.index.get_level_values("pool"))
    stored_pools = {
        pool
        for model in (Choice, Quota)
        for pool in model.objects.filter(pool__in=pools - {""}).values_list("pool", flat=True).distinct()
    }
    return NewNames(
        schools=tuple(sorted({entry.school.name for entry in entries if not entry.school.id})),
        pools=tuple(sorted(pools - stored_pools - {""})),
        departments=tuple(
            sorted(entry.department.name for entry in entries if entry.school is proposal.directory.ours)
        ),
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
        if table.changed_to.empty:
            continue
        is_replaced = differing_cells(table.changed_from, table.changed_to) & table.changed_from.notna()
        is_replaced = is_replaced.drop(columns="corrected")
        for key in is_replaced.index[is_replaced.any(axis=1)]:
            for column in is_replaced.columns[is_replaced.loc[key]]:
                yield Replacement(
                    what=_label(key, directory),
                    column=column,
                    old=as_text(table.changed_from.at[key, column]),
                    new=as_text(table.changed_to.at[key, column]),
                )


def _label(key: RowKey, directory: Directory) -> str:
    match key:
        case (str(number), department_id, _entry):
            return f"{number} {directory.label(int(department_id))}"
        case (department_id, str(pool)):
            return f"{directory.label(int(department_id))} {pool}".strip()
    return str(key)
