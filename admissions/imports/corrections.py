"""Changes that do not come from a file: corrections by hand, and undoing an upload."""

from collections.abc import Iterable, Sequence

import pandas as pd
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.catalogue import places
from admissions.core.errors import Refused
from admissions.imports import state
from admissions.imports.merge import keep_corrections
from admissions.models import Applicant, Choice, Quota, Run, Site, Spelling, Undo, Year

Row = Applicant | Choice | Quota


@transaction.atomic
def correct(
    year: int, edits: Iterable[tuple[Row, Sequence[str]]], actor: str, applicant: Applicant | None = None
) -> None:
    """Save the named fields of each row, and mark them so that uploads leave them alone."""
    Site.lock()
    edits = [(row, fields) for row, fields in edits if fields]
    # Whoever stops being enrolled goes first, so that a placement can move in one step.
    for row, fields in sorted(edits, key=lambda edit: bool(getattr(edit[0], "enrolled", False))):
        if isinstance(row, Quota) and row.quota is None:
            _remove_quota(row)
            continue
        row.corrected = " ".join(sorted({*row.corrected.split(), *fields}))
        try:
            row.save(update_fields=[*fields, "corrected"] if row.pk else None)
        except IntegrityError as error:
            raise Refused(
                _("An applicant can enrol in one place only, and only where they were offered a seat.")
            ) from error
    if edits:
        places.add_new()
        Year.record_change(year, of_inputs=any(set(fields) - set(state.OUTCOMES) for _row, fields in edits))
        audit.record(actor, audit.Action.CORRECTED, year=year, applicant=applicant)


def _remove_quota(quota: Quota) -> None:
    here = {"year": quota.year, "department": quota.department_id}
    Quota.objects.filter(**here).delete()
    if not Choice.objects.filter(**here).exists():
        Spelling.objects.filter(**here).delete()


def undo(year: int, upload_id: int, actor: str) -> None:
    """Put the year back as it was before its latest upload. Corrections made by hand since then stay."""
    try:
        with transaction.atomic():
            Site.lock()
            record = Undo.objects.filter(year=year, upload=upload_id).first()
            if record is None:
                raise Refused(_("Only the latest upload of a year can be undone."))
            (current, ids), wanted = state.load(year), state.thaw(bytes(record.snapshot))
            quotas = current["quotas"]
            by_hand = quotas[quotas["corrected"].notna() & ~quotas.index.isin(wanted["quotas"].index)]
            wanted["quotas"] = pd.concat([wanted["quotas"], by_hand])
            wanted["spellings"] = wanted["spellings"].combine_first(current["spellings"].loc[by_hand.index])
            keep_corrections(current, wanted)
            state.Change(year, current, ids, wanted).write()
            record.delete()
            if not any(model.objects.filter(year=year).exists() for model in (Choice, Quota, Run)):
                Year.objects.filter(year=year).delete()
                Site.advance(catalogue=True)  # so that later years' runs still count as made on older data
            audit.record(actor, audit.Action.UNDID, f"#{upload_id}", year=year)
    except IntegrityError as error:
        raise Refused(
            _("Undoing this upload would contradict a correction made by hand since. Change that first.")
        ) from error
