"""The planner's list, and the office's three reports."""

from typing import Any

from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from admissions.seats.calls import Call
from admissions.seats.outlook import DepartmentOutlook
from admissions.seats.planner import PlanRow
from admissions.web import formatting
from admissions.web.tables.base import (
    ApplicantColumn,
    ChanceColumn,
    Column,
    DecisionColumn,
    LabelColumn,
    NumberColumn,
    RangeColumn,
    Table,
    link_to_department,
)
from admissions.web.wording import BASES
from modeling.results import LevelCounts


class PlanTable(Table):
    """Of PlanRow."""

    decision = DecisionColumn(export_as_code=True)
    applicant = ApplicantColumn()
    probability = ChanceColumn(_("Enrolment probability"))
    reached = NumberColumn(_("Chance that the list gets to them"))
    name = Column(_("Name"), visible=False)
    position = Column(_("Position"), visible=False)

    MODEL_OUTPUTS = ("probability", "reached")
    export_sequence = ("applicant", "name", "decision", "position", *MODEL_OUTPUTS)

    def render_reached(self, value: float | None, record: PlanRow) -> str:
        return formatting.chance(value)


class OutlookTable(Table):
    year: int

    department = Column(_("Department"), "department_name", linkify=link_to_department("planner"))
    risk = ChanceColumn(_("Risk of a shortfall"), css="wide risk")
    quota = NumberColumn(_("Quota"))
    seats = RangeColumn(_("Seats expected to fill"))
    offers = NumberColumn(_("Offers"))
    basis = LabelColumn(_("Based on"), labels=BASES)
    low = NumberColumn(_("Low end of the range"), visible=False)
    high = NumberColumn(_("High end of the range"), visible=False)
    shortfall = NumberColumn(_("Expected shortfall"), visible=False)

    export_sequence = ("department", "basis", "quota", "offers", "seats", "low", "high", "risk", "shortfall")

    def render_risk(self, value: float, record: DepartmentOutlook) -> str:
        if not record.quota:
            return format_html('<a href="{}">{}</a>', reverse("quotas", args=[self.year]), _("No quota"))
        return formatting.bar(value)

    def render_basis(self, value: str, record: DepartmentOutlook) -> str:
        return formatting.tag(BASES[value])


class CallsTable(Table):
    year: int
    shows_probabilities = True

    department = Column(_("Department"), "department_name")
    applicant = ApplicantColumn()
    decision = DecisionColumn()
    probability = ChanceColumn(_("Enrolment probability"))
    rival = Column(_("Likeliest rival"), export_label=_("Rival"))
    name = Column(_("Name"), visible=False)
    position = Column(_("Position"), visible=False)

    export_sequence = ("department", "applicant", "name", "decision", "position", "probability", "rival")

    def render_applicant(self, value: str, record: Call) -> str:
        url = reverse("applicant", args=[record.department_id, self.year, record.applicant_id])
        return ApplicantColumn.with_name(value, record, url)


class ByLevelColumn(Column):
    def render(self, value: LevelCounts, record: Any) -> str:
        return " · ".join(map(str, value))

    def value(self, value: LevelCounts, record: Any) -> str:
        return " / ".join(map(str, value))


class ResultsTable(Table):
    year: int

    department = Column(_("Department"), "department_name", linkify=link_to_department("ranking"))
    quota = NumberColumn(_("Quota"))
    offers = NumberColumn(_("Offers"))
    expected = RangeColumn(_("Forecast"))
    came = NumberColumn(_("Enrolled"))
    accepted_by_level = ByLevelColumn(_("Accepted at levels 1 to 5"))
    accepted_mp = NumberColumn("MP", export_label=_("MP of the accepted"), decimals=2)
    enrolled_by_level = ByLevelColumn(_("Enrolled at levels 1 to 5"))
    enrolled_mp = NumberColumn("MP", export_label=_("MP of the enrolled"), decimals=2)
    low = NumberColumn(_("Low end of the range"), visible=False)
    high = NumberColumn(_("High end of the range"), visible=False)

    export_sequence = (
        *("department", "quota", "offers", "expected", "low", "high", "came"),
        *("accepted_by_level", "enrolled_by_level", "accepted_mp", "enrolled_mp"),
    )
