"""Save what the office changes by hand."""

from collections.abc import Iterable, Sequence

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.catalogue import places
from admissions.core.errors import Refused
from admissions.imports.merge.changes import NOT_INPUTS
from admissions.models import Applicant, Choice, Quota, Site, Spelling, Year
from admissions.models.audit import Fact

Correctable = Applicant | Choice | Quota
# A row that holds its new values, and the names of the fields that were changed.
Edit = tuple[Correctable, Sequence[str]]


@transaction.atomic
def correct(year: int, edits: Iterable[Edit], actor: str, applicant: Applicant | None = None) -> None:
    """Save the named fields of each row, and mark them so that uploads leave them alone."""
    Site.lock()
    edits = [(row, fields) for row, fields in edits if fields]
    if not edits:
        return
    facts = [fact for row, fields in edits for fact in _facts_of(row, fields)]
    # Whoever stops being enrolled goes first, so that a placement can move in one step.
    for row, fields in sorted(edits, key=_is_enrolled):
        if isinstance(row, Quota) and row.quota is None:
            _remove_quota(row)
        else:
            _save(row, fields)
    places.add_new()
    changed_fields = {field for _row, fields in edits for field in fields}
    Year.record_change(year, of_inputs=not changed_fields.issubset(NOT_INPUTS))
    audit.record(actor, audit.Action.CORRECTED, facts=facts, year=year, applicant=applicant)


def _facts_of(row: Correctable, fields: Sequence[str]) -> list[Fact]:
    """For the audit log. Of a name or a place, only that it changed."""
    if isinstance(row, Applicant):
        return [Fact(field, "") for field in fields]
    before = type(row).objects.filter(pk=row.pk).values(*fields).first() or {}
    return audit.changes(before, {field: getattr(row, field) for field in fields}, of=row.department.name)


def _is_enrolled(edit: Edit) -> bool:
    row, _fields = edit
    return isinstance(row, Choice) and bool(row.enrolled)


def _save(row: Correctable, fields: Sequence[str]) -> None:
    row.corrected = " ".join(sorted({*row.corrected.split(), *fields}))
    try:
        row.save(update_fields=[*fields, "corrected"] if row.pk else None)
    except IntegrityError as error:
        raise Refused(
            _("An applicant can enrol in one place only, and only where they were offered a seat.")
        ) from error


def _remove_quota(quota: Quota) -> None:
    same_year_and_department = {"year": quota.year, "department": quota.department_id}
    Quota.objects.filter(**same_year_and_department).delete()
    if not Choice.objects.filter(**same_year_and_department).exists():
        Spelling.objects.filter(**same_year_and_department).delete()
