"""How deep wait lists will go, and what another quota would do."""

from typing import Any

from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from admissions.models.countries import Waitlist
from admissions.seats.waitlists import QuotaEffect
from admissions.web import formatting
from admissions.web.tables.base import Column, NumberColumn, RangeColumn, Table


class WaitlistsTable(Table):
    department = Column(_("Department"), css="unit")
    quota = NumberColumn(_("Quota"))
    reached = RangeColumn(_("Position that the list will reach"), css="line")
    last_year = NumberColumn(_("Last year"))
    chance_full = NumberColumn(_("Chance of filling the quota"), visible=False)
    institution = Column(_("School"), visible=False)
    low = NumberColumn(_("Low end of the range"), visible=False)
    high = NumberColumn(_("High end of the range"), visible=False)
    expected = NumberColumn(_("Seats expected to fill"), visible=False, export_decimals=1)

    export_sequence = (
        "institution",
        "department",
        "quota",
        "reached",
        "low",
        "high",
        "last_year",
        "expected",
        "chance_full",
    )

    def render_department(self, value: str, record: Waitlist) -> str:
        return value if record.ours else f"{record.institution} {value}"


class ChangeColumn(NumberColumn):
    """The record's value, and after an arrow its `new_` one where that differs."""

    css = "number"

    def render(self, value: float | None, record: Any) -> str:
        old, new = (formatting.fixed(each, self.decimals) for each in (value, getattr(record, f"new_{self.accessor}")))
        return old if old == new else format_html("{} → <b>{}</b>", old, new)


class QuotaEffectsTable(Table):
    department = Column(_("Department"), css="unit")
    quota = ChangeColumn(_("Quota"), "quota")
    expected = ChangeColumn(_("Seats expected to fill"), "expected", decimals=1)
    reached = ChangeColumn(_("Position that the list will reach"), "reached")

    def row_class(self, record: QuotaEffect) -> str:
        return "here" if record.quota != record.new_quota else ""
