"""Who did what."""

from typing import Any

from admissions.models import AuditEntry

Action = AuditEntry.Action


def record(actor: str, action: str, subject: str = "", **about: Any) -> None:
    """`actor` is an email address, or empty for the command line. `subject` never names an applicant."""
    AuditEntry.objects.create(actor=actor, action=action, subject=subject, **about)
