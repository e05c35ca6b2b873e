"""People, and what they did."""

import re
from typing import NamedTuple

from django.db.models import Manager
from django.template.defaultfilters import truncatechars
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from admissions.core.calendar import local_day, local_second, local_year, local_years
from admissions.models import AuditEntry, Decision, Department, Method, Role, User
from admissions.models.audit import Fact
from admissions.web import formatting
from admissions.web.formatting import NOTHING
from admissions.web.tables.base import ActorColumn, Column, LabelColumn, Table, TimeColumn, link_to
from admissions.web.tables.data import LONGEST_FILE_NAMES
from admissions.web.wording import AUDIT_FACTS, AUDIT_SUBJECTS, column_label

YES_OR_NO = {"True": _("Yes"), "False": _("No")}
# For the facts whose values are codes.
VALUE_WORDS = {
    "role": dict(Role.choices),
    "decision": dict(Decision.choices),
    "methods": dict(Method.choices),
    "sector": dict(Department.Sector.choices),
    "kind": dict(Department.Kind.choices),
    **dict.fromkeys(formatting.YES_OR_NO_COLUMNS, YES_OR_NO),
}


class PeopleTable(Table):
    email = Column(_("Email"), link=link_to("person"))
    name = Column(_("Name"))
    role = LabelColumn(_("Role"), labels=dict(Role.choices))
    departments = Column(_("Departments"))
    last_login = TimeColumn(_("Last signed in"), in_words=local_day, css="roomy")

    class Meta:
        attrs = {"class": "stacked"}

    def render_departments(self, value: Manager[Department], record: User) -> str:
        return ", ".join(department.name for department in value.all())


class LinkRow(NamedTuple):
    person: User
    url: str


class LinksTable(Table):
    email = Column(_("Email"), "person__email")
    name = Column(_("Name"), "person__name", visible=False)
    url = Column(_("Link"))

    export_sequence = ("email", "name", "url")

    class Meta:
        attrs = {"class": "stacked"}

    def render_url(self, value: str, record: LinkRow) -> str:
        return format_html("<code>{}</code>", value)


class AuditTable(Table):
    reset_text = _("Show everything")

    at = TimeColumn(_("When"), in_words=local_second)
    actor = ActorColumn(_("Who"))
    action = LabelColumn(_("Action"), labels=dict(AuditEntry.Action.choices))
    subject = Column(_("What"))

    class Meta:
        attrs = {"class": "stacked"}
        empty_text = _("Nothing matches.")

    def render_subject(self, value: str, record: AuditEntry) -> str:
        about = [
            record.year and local_year(record.year),
            record.department,
            AUDIT_SUBJECTS.get(value, value),
            record.person,
        ]
        if record.applicant:
            about.append(record.applicant.number)
        if record.upload:
            about.append(truncatechars(", ".join(record.upload.names), LONGEST_FILE_NAMES))
        facts = "; ".join(map(_in_words, record.details.facts))
        return format_html("{}{}", " · ".join(str(part) for part in about if part), formatting.aside(facts))


def _in_words(fact: Fact) -> str:
    """Such as "Law Quota: 40 → 45"."""

    def spelt(value: str) -> str:
        if fact.what == "years":
            return local_years(map(int, re.findall(r"\d+", value)))
        words = VALUE_WORDS.get(fact.what)
        return ", ".join(str(words.get(code, code)) for code in value.split()) if words else value

    label = f"{fact.of} {AUDIT_FACTS.get(fact.what) or column_label(fact.what)}".strip()
    if fact.before is None:
        return f"{label}: {spelt(fact.value)}" if fact.value else label
    return f"{label}: {spelt(fact.before) or NOTHING} → {spelt(fact.value) or NOTHING}"
