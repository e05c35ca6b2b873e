"""Erase one applicant, or strip a year of names and exam numbers. Older backups are not touched."""

from collections.abc import Callable

from django.db import connection, transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.imports import uploads
from admissions.models import Applicant, Choice, Memo, Site, Undo, Upload, Year
from admissions.models.previews import Preview
from admissions.seats.drafts import shorten_plans_by
from admissions.storage import bulk

BLANKED = "…"


@transaction.atomic
def erase(applicant: Applicant, actor: str) -> None:
    """Their choices, scores and places in plans go too, and the log no longer says who was viewed."""
    traces = [text for text in (applicant.number, applicant.name) if text]
    _forget_copies(applicant.year, is_personal=lambda text: any(trace in text for trace in traces))
    shorten_plans_by(applicant)
    applicant.delete()
    Year.record_change(applicant.year)
    audit.record(actor, audit.Action.ERASED, "applicant", year=applicant.year)


@transaction.atomic
def strip_year(year: int, actor: str) -> None:
    """The new numbers are in the order of the old ones, so training gives the same results as before."""
    has_outcomes = Choice.objects.filter(year=year, enrolled=True).exists()
    if not (has_outcomes or Year.objects.filter(year__gt=year).exists()):
        raise Refused(_("This year is not over. Its exam numbers are still needed to match the outcomes."))
    _forget_copies(year, is_personal=lambda text: True)
    people = bulk.read(Applicant.objects.filter(year=year), "id", "year", "number", "location", "corrected")
    new_numbers = [f"X{place:07}" for place in range(1, len(people) + 1)]
    bulk.update(Applicant, people.sort_values("number").assign(name="", number=new_numbers))
    Year.objects.filter(year=year).update(anonymous=True)
    Site.advance()
    audit.record(actor, audit.Action.ERASED, "names", year=year)


def _forget_copies(year: int, is_personal: Callable[[str], bool]) -> None:
    """Drop files not yet imported, the year's undo, remembered reports, and values quoted in previews."""
    for upload in Upload.objects.filter(state__in=Upload.PENDING):
        if _may_hold(upload.preview, year):
            uploads.abandon(upload)
    Site.lock()
    Undo.objects.filter(year=year).delete()
    Memo.objects.all().delete()
    for upload in Upload.objects.filter(state=Upload.State.IMPORTED):
        preview = upload.preview
        if preview and _may_hold(preview, year) and any(map(is_personal, _quoted_values(preview))):
            upload.preview = _without_quoted_values(preview)
            upload.save(update_fields=["preview"])
    if connection.vendor == "sqlite":  # the write-ahead log still has the old pages
        transaction.on_commit(lambda: connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)"))


def _may_hold(preview: Preview | None, year: int) -> bool:
    """An upload whose years are not known yet may hold any."""
    years = [summary.year for summary in preview.years] if preview else []
    return not years or year in years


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
    return replace(preview, messages=tuple(messages), years=tuple(years))
