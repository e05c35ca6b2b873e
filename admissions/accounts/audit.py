"""Who did what."""

from admissions.models import Applicant, AuditEntry, Department

Action = AuditEntry.Action
COMMAND_LINE = ""


def record(
    actor: str,
    action: str,
    subject: str = "",
    *,
    year: int | None = None,
    department: Department | None = None,
    applicant: Applicant | None = None,
) -> None:
    """`actor` is an email address, or COMMAND_LINE. `subject` never names an applicant."""
    AuditEntry.objects.create(
        actor=actor, action=action, subject=subject, year=year, department=department, applicant=applicant
    )
