"""Save what the office changes by hand."""

from collections.abc import Iterable, Sequence

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.catalogue import places
from admissions.core.errors import Refused
from admissions.imports.merge.by_hand import protected_with
from admissions.imports.merge.changes import NOT_INPUTS
from admissions.imports.messages import Problem
from admissions.imports.understand.records import QUOTA_COLUMNS
from admissions.models import Applicant, Choice, Decision, Department, Quota, Roster, Site, Spelling, Year
from admissions.models.audit import Fact
from admissions.models.steps import BEFORE_DECISION, CONTRADICTIONS
from admissions.storage import bulk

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
    edits = [(row, _with_position_settled(row, fields)) for row, fields in edits]
    edits += _for_other_entries(edits)
    facts = [fact for row, fields in edits for fact in _facts_of(row, fields)]
    # Whoever stops being enrolled goes first, so that a placement can move in one step.
    for row, fields in sorted(edits, key=_is_enrolled):
        if isinstance(row, Quota):
            _save_quota(row, fields)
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
    after = {field: getattr(row, field) for field in fields if field != "department"}
    before = type(row).objects.filter(pk=row.pk).values(*after).first() or {}
    return audit.changes(before, after, of=f"{row.department.name} {row.pool}".strip())


def _is_enrolled(edit: Edit) -> bool:
    row, _fields = edit
    return isinstance(row, Choice) and bool(row.enrolled)


def _with_position_settled(row: Correctable, fields: Sequence[str]) -> Sequence[str]:
    """Whoever is rejected or withdraws loses their position, and cannot be given one."""
    if not isinstance(row, Choice) or row.position is None:
        return fields
    is_off_the_list = row.decision in (Decision.REJECTED, Decision.WITHDRAWN)
    if is_off_the_list and "position" in fields:
        raise Refused(_("Only the accepted and the wait-listed have a position."))
    if is_off_the_list and "decision" in fields:
        row.position = None
        return [*fields, "position"]
    return fields


def _for_other_entries(edits: list[Edit]) -> list[Edit]:
    """Somebody on two of a department's lists pays, attends and is scored once."""
    further: list[Edit] = []
    for row, fields in edits:
        shared = [field for field in fields if field in BEFORE_DECISION]
        if shared and isinstance(row, Choice):
            for other in row.applicant.choices.filter(department=row.department_id).exclude(pk=row.pk):
                vars(other).update({field: getattr(row, field) for field in shared})
                further.append((other, shared))
    return further


def further_entry(application: Choice) -> Choice:
    """An unsaved entry for another of the department's lists, which a correction can fill in."""
    shared = {field: getattr(application, field) for field in ("year", "applicant", "department", *BEFORE_DECISION)}
    return Choice(**shared)


def _save(row: Correctable, fields: Sequence[str]) -> None:
    """Of a stored row only those fields, and what goes with them: an upload may have changed others meanwhile."""
    saved_fields = {name for field in fields for name in protected_with(field)}
    stored = type(row).objects.filter(pk=row.pk).values().first() or vars(row)
    if isinstance(row, Choice):
        values = dict(stored) | {name: getattr(row, name) for name in saved_fields}
        for contradiction in CONTRADICTIONS:
            if contradiction.is_in(values):
                raise Refused(Problem(contradiction.code, row.applicant.number).text)
    row.corrected = stored["corrected"]
    row.mark_corrected(*fields)
    try:
        row.save(update_fields=[*saved_fields, "corrected"] if row.pk else None)
    except IntegrityError as error:
        raise Refused(_("An applicant can enrol in one place only, and stands on each list only once.")) from error


def _save_quota(quota: Quota, fields: Sequence[str]) -> None:
    """Emptying the quota removes all of it."""
    if not quota.pk:
        same_list = Quota.objects.filter(year=quota.year, department=quota.department, pool=quota.pool)
        if same_list.filter(quota__isnull=False).exists():
            raise Refused(_("The department already has that quota."))
        same_list.delete()  # one that was removed earlier
    if quota.quota is None:
        if "quota" not in fields:
            raise Refused(Problem("no_quota").text)
        quota.waitlist = quota.last_reached = None
        fields = QUOTA_COLUMNS
    _save(quota, [field for field in fields if field in QUOTA_COLUMNS])

    department = quota.department
    in_year = {"year": quota.year, "department": department}
    if Quota.in_force().filter(**in_year).exists() or Choice.objects.filter(**in_year).exists():
        names = {"institution_name": department.institution.name, "department_name": department.name}
        Spelling.objects.get_or_create(**in_year, defaults=names)
    else:
        Spelling.objects.filter(**in_year).delete()


@transaction.atomic
def remove_scores(department: Department, year: int, actor: str) -> None:
    """Its totals and tie-breaks, those corrected by hand too. Who attended stays on record."""
    Site.lock()
    if Roster.is_locked(department.id, year):
        raise Refused(Problem("list_locked").text)
    choices = list(Choice.objects.filter(department=department, year=year))
    for choice in choices:
        choice.total, choice.tie_breaks = None, ""
        choice.unmark_corrected("total")
    bulk.save(Choice, choices, ["total", "tie_breaks", "corrected"])
    if choices:
        Year.record_change(year, of_inputs=False)
    audit.record(actor, audit.Action.DELETED, "scores", year=year, department=department)
