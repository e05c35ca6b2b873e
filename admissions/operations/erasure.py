"""Erase one applicant, or strip a year of names and exam numbers. Older backups are not touched."""

import json
from collections.abc import Callable
from typing import Any

from django.db import connection, transaction
from django.db.models import F
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.imports.state import touch
from admissions.jobs import queue
from admissions.models import Applicant, Choice, Memo, Plan, Site, Undo, Upload, Year
from admissions.storage import bulk


@transaction.atomic
def erase(applicant: Applicant, actor: str) -> None:
    """Their choices, scores and places in plans go too, and the log no longer says who was viewed."""
    _forget(applicant.year, lambda text: any(part and part in text for part in (applicant.number, applicant.name)))
    for entry in applicant.plan_entries.select_related("plan"):
        # The lists get shorter, so that nobody else's decision changes.
        plan, ahead = entry.plan, entry.plan.entries.filter(place__lt=entry.place).count()
        accepted, waitlisted = ahead < plan.accepted, plan.accepted <= ahead < plan.accepted + plan.waitlisted
        Plan.objects.filter(id=plan.id).update(
            accepted=plan.accepted - accepted, waitlisted=plan.waitlisted - waitlisted, version=F("version") + 1
        )
    applicant.delete()
    touch(applicant.year)
    audit.record(actor, audit.Action.ERASED, "applicant", year=applicant.year)


@transaction.atomic
def anonymise(year: int, actor: str) -> None:
    """The new numbers are in the order of the old ones, so training gives the same results as before."""
    if not (Choice.objects.filter(year=year, enrolled=True).exists() or Year.objects.filter(year__gt=year).exists()):
        raise Refused(_("This year is not over. Its exam numbers are still needed to match the outcomes."))
    _forget(year, lambda text: True)
    people = bulk.read(
        Applicant.objects.filter(year=year), "id", "year", "number", "location", "corrected"
    ).sort_values("number")
    bulk.update(Applicant, people.assign(name="", number=[f"X{i:07}" for i in range(1, len(people) + 1)]))
    Year.objects.filter(year=year).update(anonymous=True)
    Site.advance()
    audit.record(actor, audit.Action.ERASED, "names", year=year)


def _forget(year: int, mentions: Callable[[str], bool]) -> None:
    """Drop the other copies: files not yet imported, the year's undo, derived reports, and values quoted in previews."""
    for upload in Upload.objects.filter(state__in=Upload.PENDING):
        if _may_hold(upload.preview, year):
            queue.abandon(upload)
    Site.lock()
    Undo.objects.filter(year=year).delete()
    Memo.objects.all().delete()
    for upload in Upload.objects.filter(state=Upload.State.IMPORTED):
        if _may_hold(upload.preview, year) and mentions(json.dumps(upload.preview, ensure_ascii=False)):
            for message in upload.preview["messages"]:
                message["examples"] = [example | {"value": "…"} for example in message["examples"]]
            for summary in upload.preview["years"]:
                summary.update(replaced=[], removed=[])
            upload.save(update_fields=["preview"])
    if connection.vendor == "sqlite":  # the write-ahead log still has the old pages
        transaction.on_commit(lambda: connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)"))


def _may_hold(preview: dict[str, Any], year: int) -> bool:
    years = [summary["year"] for summary in preview.get("years", [])]
    return not years or year in years
