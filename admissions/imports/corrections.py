"""Changes that do not come from a file: corrections by hand, and undoing an upload."""

from collections.abc import Iterable, Sequence

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.catalogue import places
from admissions.core.errors import Refused
from admissions.imports import state
from admissions.models import Applicant, Choice, Quota, Site, Spelling, Year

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
