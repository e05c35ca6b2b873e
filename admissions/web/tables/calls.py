"""The office's view of the calls, and how the answers turned out."""

from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from admissions.models import CallNote
from admissions.seats.calls.sheets import Call, CallProgress
from admissions.web import formatting
from admissions.web.tables.base import (
    ApplicantColumn,
    ChanceColumn,
    Column,
    DecisionColumn,
    LabelColumn,
    NumberColumn,
    PercentColumn,
    Table,
    link_to_department,
)

Heard = CallNote.Heard


class UnpaidTable(Table):
    """Of Call."""

    year: int

    department = Column(_("Department"), "department_name", css="unit")
    applicant = ApplicantColumn()
    heard = LabelColumn(_("Last answer"), labels=dict(Heard.choices))
    name = Column(_("Name"), visible=False)

    export_sequence: tuple[str, ...] = ("department", "applicant", "name", "heard")

    def render_applicant(self, value: str, record: Call) -> str:
        url = reverse("applicant", args=[record.department_id, self.year, record.applicant_id])
        return ApplicantColumn.with_name(value, record, url)


class CallsTable(UnpaidTable):
    shows_probabilities = True

    decision = DecisionColumn()
    probability = ChanceColumn(_("Enrolment probability"))
    rival = Column(_("Likeliest rival"), export_label=_("Rival"), css="long")
    position = Column(_("Position"), visible=False)

    export_sequence = ("department", "applicant", "name", "decision", "position", "probability", "rival", "heard")

    class Meta:
        sequence = ("...", "heard")


class CallProgressTable(Table):
    year: int

    department = Column(_("Department"), "department_name", css="unit", link=link_to_department("call-sheet"))
    called = NumberColumn(_("Phoned"))
    coming = NumberColumn(Heard.COMING.label)
    unsure = NumberColumn(Heard.UNSURE.label)
    elsewhere = NumberColumn(Heard.ELSEWHERE.label)
    no_answer = NumberColumn(Heard.NO_ANSWER.label)
    planned = NumberColumn(_("To phone"), visible=False)

    export_sequence = ("department", "planned", "called", "coming", "unsure", "elsewhere", "no_answer")

    def render_called(self, value: int, record: CallProgress) -> str:
        return format_html('<span class="line">{}{}</span>', value, formatting.aside(f"/ {record.planned}"))


class AnswerOutcomesTable(Table):
    heard = LabelColumn(_("Last answer"), labels=dict(Heard.choices), heads_row=True)
    people = NumberColumn(_("Phoned"))
    offered = NumberColumn(_("Offered a seat"))
    placed = NumberColumn(_("Placed"))
    came_true = PercentColumn(_("Came true"), export_decimals=4)

    export_sequence = ("heard", "people", "offered", "placed", "came_true")
