"""Who did what."""

from collections.abc import Iterable, Mapping

from django.db.models import Q, QuerySet

from admissions.core.faults import skipped_if_disk_full
from admissions.models import Applicant, AuditEntry, Department, Plan, Roster, Run, Upload, User
from admissions.models.audit import AuditDetails, Fact

Action = AuditEntry.Action
COMMAND_LINE = ""


def record(
    actor: str,
    action: str,
    subject: str = "",
    facts: Iterable[Fact] = (),
    *,
    person: User | None = None,
    year: int | None = None,
    department: Department | None = None,
    applicant: Applicant | None = None,
    upload: Upload | None = None,
) -> None:
    """`actor` is an email address, or COMMAND_LINE. Neither `subject` nor `facts` ever names an applicant."""
    entry = AuditEntry(
        actor=actor,
        action=action,
        subject=subject,
        details=AuditDetails(tuple(facts)),
        person=person.email if person else "",
        year=year,
        department=department,
        applicant=applicant,
        upload=upload,
    )
    if action in (Action.VIEWED, Action.DOWNLOADED):
        with skipped_if_disk_full(lambda: _in_ids(entry)):
            entry.save()
    else:
        entry.save()


def _in_ids(entry: AuditEntry) -> str:
    """For the server's log, which names nobody."""
    user_id = User.objects.filter(email=entry.actor).values_list("id", flat=True).first()
    return (
        f"audit entry: user={user_id} {entry.action} {entry.subject} year={entry.year} "
        f"department={entry.department_id} applicant={entry.applicant_id}"
    )


def changes(before: Mapping[str, object], after: Mapping[str, object], of: str = "") -> list[Fact]:
    """A fact for each value that differs. With nothing `before`, each is simply stated."""

    def as_text(value: object) -> str:
        return "" if value is None else str(value)

    return [
        Fact(what, as_text(value), as_text(before[what]) if what in before else None, of)
        for what, value in after.items()
        if as_text(value) != as_text(before.get(what))
    ]


def facts_of_run(run: Run) -> list[Fact]:
    return [Fact("run", str(run.id)), Fact("methods", " ".join(run.methods))]


def facts_of_plan(plan: Plan) -> list[Fact]:
    """Not its name, in which people may have typed an applicant's."""
    cut = plan.regular_cut
    return changes({}, {"plan": plan.id, "cutoff": cut.cutoff, "accepted": cut.accepted, "waitlist": cut.waitlisted})


def facts_of_roster(roster: Roster) -> list[Fact]:
    """Not the note, for the same reason."""
    facts = [Fact("roster", str(roster.id))]
    for each in roster.summaries.lists:
        facts += changes({}, {"cutoff": each.cutoff, "accepted": each.accepted, "waitlist": each.waitlisted}, each.pool)
    return facts


def search_entries(entries: QuerySet[AuditEntry], search: str) -> QuerySet[AuditEntry]:
    """What somebody did and what was done to them, by address or name, or what concerns an exam number."""
    addresses = User.objects.filter(name__icontains=search).values("email")
    by_name = Q(actor__in=addresses) | Q(person__in=addresses)
    by_address = Q(actor__icontains=search) | Q(person__icontains=search) | Q(subject__icontains=search)
    return entries.filter(by_name | by_address | Q(applicant__number=search))
