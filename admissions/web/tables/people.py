"""People, and what they did."""

from django.db.models import Manager
from django.utils.translation import gettext_lazy as _

from admissions.models import AuditEntry, Department, Role, User
from admissions.web.tables.base import ActorColumn, Column, LabelColumn, Table, TimeColumn, link_to
from admissions.web.wording import AUDIT_SUBJECTS


class PeopleTable(Table):
    email = Column(_("Email"), linkify=link_to("person"))
    name = Column(_("Name"))
    role = LabelColumn(_("Role"), labels=dict(Role.choices))
    departments = Column(_("Departments"))
    last_login = TimeColumn(_("Last signed in"), pattern="%Y-%m-%d")

    def render_departments(self, value: Manager[Department], record: User) -> str:
        return ", ".join(department.name for department in value.all())


class AuditTable(Table):
    reset_text = _("Show everything")

    at = TimeColumn(_("When"), pattern="%Y-%m-%d %H:%M:%S")
    actor = ActorColumn(_("Who"))
    action = LabelColumn(_("Action"), labels=dict(AuditEntry.Action.choices))
    subject = Column(_("What"))

    class Meta:
        empty_text = _("Nothing matches.")

    def render_subject(self, value: str, record: AuditEntry) -> str:
        exam_number = record.applicant.number if record.applicant else ""
        parts = record.year, record.department, AUDIT_SUBJECTS.get(value, value), exam_number
        return " ".join(str(part) for part in parts if part)
