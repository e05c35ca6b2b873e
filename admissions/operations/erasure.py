"""Erase one applicant, or strip a year of names and exam numbers. Older backups are not touched."""

import unicodedata
from collections.abc import Iterable

from django.db import connection, transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from admissions.accounts import audit
from admissions.catalogue.names import key
from admissions.core.errors import Refused
from admissions.imports import uploads
from admissions.models import (
    Answer,
    Applicant,
    CallNote,
    HeaderAlias,
    Memo,
    ProblemRows,
    Roster,
    Site,
    Undo,
    Upload,
    Year,
)
from admissions.models.previews import Example, Preview, SheetSummary
from admissions.runs.known import known_of
from admissions.seats.plans import shorten_plans_by
from admissions.storage import bulk

BLANKED = "…"


@transaction.atomic
def erase(applicant: Applicant, actor: str) -> None:
    """Their choices, scores, notes of calls and places in plans and rosters go too, and the log no longer says who was viewed."""
    _forget_copies(applicant.year, Traces([applicant.number, applicant.name]), whole_year=False)
    shorten_plans_by(applicant)
    applicant.delete()
    Year.record_change(applicant.year)
    audit.record(actor, audit.Action.ERASED, "applicant", year=applicant.year)


@transaction.atomic
def strip_year(year: int, actor: str) -> None:
    """The new numbers are in the order of the old ones, so training gives the same results as before, but for the grades."""
    if not known_of(year).is_over:
        raise Refused(_("This year's placements are not in yet. Its exam numbers are still needed to match them."))
    applicants = Applicant.objects.filter(year=year)
    _forget_copies(
        year, Traces(text for row in applicants.values_list("number", "name") for text in row), whole_year=True
    )
    people = bulk.read(applicants, "id", "year", "number", "location", "corrected")
    new_numbers = [f"X{place:07}" for place in range(1, len(people) + 1)]
    bulk.update(Applicant, people.sort_values("number").assign(name="", high_school="", grades="", number=new_numbers))
    CallNote.objects.filter(year=year).delete()
    Year.objects.filter(year=year).update(anonymous=True)
    Site.advance()
    audit.record(actor, audit.Action.ERASED, "names", year=year)


class Traces:
    """Exam numbers and names, to look for in what people typed or called their files."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = {self._folded(text) for text in texts if text}

    @staticmethod
    def _folded(text: str) -> str:
        return unicodedata.normalize("NFKC", text).casefold()

    def are_in(self, text: str) -> bool:
        folded = self._folded(text)
        return any(trace in folded for trace in self.texts)

    def blanked(self, text: str) -> str:
        return BLANKED if self.are_in(text) else text


def _forget_copies(year: int, traces: Traces, whole_year: bool) -> None:
    """Drop files not yet imported, the year's undo and remembered reports, and blank what is kept about uploads."""
    for upload in Upload.objects.filter(state__in=Upload.PENDING):
        if _may_hold(upload.preview, year):
            uploads.abandon(upload)
    Site.lock()
    Undo.objects.filter(year=year).delete()
    Memo.objects.all().delete()
    ProblemRows.objects.exclude(upload__state__in=Upload.PENDING).delete()
    Answer.objects.filter(id__in=[each.id for each in Answer.objects.all() if traces.are_in(each.written)]).delete()
    for roster in Roster.objects.filter(year=year).exclude(note=""):
        Roster.objects.filter(id=roster.id).update(note=traces.blanked(roster.note))
    # In a file without a header, somebody's row may have been taken for one.
    keys = {key(text) for text in traces.texts}
    HeaderAlias.objects.filter(
        id__in=[alias.id for alias in HeaderAlias.objects.all() if alias.header in keys]
    ).delete()
    for upload in Upload.objects.exclude(state__in=Upload.PENDING):
        _blank_upload(upload, year, traces, whole_year)
    if connection.vendor == "sqlite":  # the write-ahead log still has the old pages
        transaction.on_commit(lambda: connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)"))


def _may_hold(preview: Preview | None, year: int) -> bool:
    """An upload whose years are not known may hold any."""
    years = [summary.year for summary in preview.years] if preview else []
    return not years or year in years


def _blank_upload(upload: Upload, year: int, traces: Traces, whole_year: bool) -> None:
    upload.names = [traces.blanked(name) for name in upload.names]
    headers = {header: column for header, column in upload.options.headers.items() if not traces.are_in(header)}
    answers = {written: meaning for written, meaning in upload.options.answers.items() if not traces.are_in(written)}
    upload.options = replace(upload.options, headers=headers, answers=answers, sheet_headers={})
    if preview := upload.preview:
        # One quotation of somebody means that others may be of their rows too, under an earlier name perhaps.
        if _may_hold(preview, year) and (whole_year or any(map(traces.are_in, _quoted_values(preview)))):
            preview = _without_quoted_values(preview)
        upload.preview = _with_blanked_sources(preview, traces)
    upload.save(update_fields=["names", "options", "preview"])


def _quoted_values(preview: Preview) -> list[str]:
    values = [example.value for message in preview.messages for example in message.examples]
    for summary in preview.years:
        values += summary.removed
        values += [text for change in summary.replaced for text in (change.what, change.old, change.new)]
    return values


def _without_quoted_values(preview: Preview) -> Preview:
    messages = [
        replace(message, examples=tuple(replace(example, value=BLANKED) for example in message.examples))
        for message in preview.messages
    ]
    years = [replace(summary, replaced=(), removed=()) for summary in preview.years]
    return replace(preview, messages=tuple(messages), years=tuple(years), questions=())


def _with_blanked_sources(preview: Preview, traces: Traces) -> Preview:
    """The names of files and sheets, and headers."""
    sources = {text for sheet in preview.sheets for text in (sheet.file, sheet.sheet)}
    sources |= {text for message in preview.messages for each in message.examples for text in (each.file, each.sheet)}
    blanked = {text: traces.blanked(text) for text in sources}

    def example(each: Example) -> Example:
        return replace(each, file=blanked[each.file], sheet=blanked[each.sheet])

    def sheet(each: SheetSummary) -> SheetSummary:
        headers = tuple(replace(meaning, header=traces.blanked(meaning.header)) for meaning in each.headers)
        return replace(each, file=blanked[each.file], sheet=blanked[each.sheet], headers=headers)

    messages = tuple(replace(message, examples=tuple(map(example, message.examples))) for message in preview.messages)
    return replace(preview, messages=messages, sheets=tuple(map(sheet, preview.sheets)))
