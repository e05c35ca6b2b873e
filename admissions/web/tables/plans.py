"""A committee's lists: as it plans them, as they are signed and posted, and how far each department has come."""

from typing import Any

from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from admissions.models import Decision
from admissions.reports.rosters import RosterRow
from admissions.seats.cutting import CutList, PlanRow
from admissions.seats.progress import CommitteeProgress
from admissions.web import formatting
from admissions.web.tables.base import (
    ApplicantColumn,
    ChanceColumn,
    Column,
    DecisionColumn,
    LabelColumn,
    NumberColumn,
    Table,
    TimeColumn,
    link_to_department,
)
from admissions.web.wording import COMMITTEE_STAGES, REMARKS

ROWS_BESIDE_A_LINE = 3
SHORT_LIST = 25  # is always shown whole


class TotalColumn(NumberColumn):
    def __init__(self) -> None:
        super().__init__(_("Total score"))

    def render(self, value: float | None, record: Any) -> str:
        return formatting.score(value)


class PlanTable(Table):
    """Of PlanRow."""

    place = NumberColumn(_("Order of merit"), css="roomy")
    applicant = ApplicantColumn()
    total = TotalColumn()
    decision = DecisionColumn()
    probability = ChanceColumn(_("Enrolment probability"), css="wide")
    reached = NumberColumn(_("Chance that the list gets to them"))
    name = Column(_("Name"), visible=False)
    position = Column(_("Position"), visible=False)

    MODEL_OUTPUTS = ("probability", "reached")
    export_sequence = ("applicant", "name", "decision", "position", *MODEL_OUTPUTS, "total")

    def render_total(self, value: float | None, record: PlanRow) -> str:
        return format_html("{}{}", formatting.score(value), formatting.below(record.tie_breaks))

    def render_decision(self, value: str, record: PlanRow) -> str:
        tied = formatting.tag(REMARKS["tied"], "done") if record.tied else ""
        return format_html("{} {}", formatting.decision(value, record.position), tied)

    def render_probability(self, value: float | None, record: PlanRow) -> str:
        ranked = formatting.chance(record.ranked_probability)
        differs = record.ranked_probability is not None and ranked != formatting.chance(value)
        note = gettext("at this place; else %(chance)s") % {"chance": ranked} if differs else ""
        return format_html("{}{}", formatting.bar(value), formatting.below(note))

    def render_reached(self, value: float | None, record: PlanRow) -> str:
        return formatting.chance(value)


class CutTable(PlanTable):
    """With a line where the list ends. Unless it is `whole`, it has only the rows about the last seat and that line."""

    class Meta:
        attrs = {"class": "ranking"}

    def __init__(self, planned: CutList, whole: bool) -> None:
        length = len(planned.merit.candidates)
        indexes = range(length) if whole or length <= SHORT_LIST else _beside_lines(planned)
        hidden = [
            *(() if planned.merit.has_probabilities else self.MODEL_OUTPUTS),
            *(() if planned.merit.has_scores else ["total"]),
        ]
        super().__init__(
            [planned.row(index) for index in indexes], hidden, shows_probabilities=planned.merit.has_probabilities
        )
        self.planned, self.is_whole = planned, len(indexes) == length
        self.starts = [0, *(index + 1 for index in indexes)]  # of each gap
        self.stops = [*indexes, length]

    def before_row(self, count: int) -> str:
        markup = f'<tr class="{{}}"><td colspan="{len(self.columns)}">{{}}</td></tr>'
        if skipped := self.stops[count] - self.starts[count]:
            return format_html(markup, "gap", gettext("%(number)s more") % {"number": skipped})
        if self.stops[count] != self.planned.list_end:
            return ""
        if (cutoff := self.planned.summary.cutoff) is None:
            return format_html(markup, "cut-off", gettext("The list ends here"))
        return format_html(markup, "cut-off", gettext("Cut-off score: %(score)s") % {"score": formatting.score(cutoff)})


def _beside_lines(planned: CutList) -> list[int]:
    near = (
        end + step
        for end in (planned.accepted_end, planned.list_end)
        for step in range(-ROWS_BESIDE_A_LINE, ROWS_BESIDE_A_LINE)
    )
    return sorted({index for index in near if 0 <= index < len(planned.merit.candidates)})


class NoticeTable(Table):
    """Of NoticeRow."""

    decision = LabelColumn(_("Decision"), labels=dict(Decision.choices))
    position = NumberColumn(_("Position"))
    number = Column(_("Exam number"))
    name = Column(_("Name"))

    export_sequence = ("decision", "position", "number", "name")


class RosterTable(Table):
    """Of RosterRow."""

    place = NumberColumn(_("Order of merit"))
    number = Column(_("Exam number"))
    name = Column(_("Name"), css="line")
    total = TotalColumn()
    tie_breaks = Column(_("Tie-breaks"))
    decision = LabelColumn(_("Decision"), labels=dict(Decision.choices), css="line")
    position = NumberColumn(_("Position"))
    remark = LabelColumn(_("Remark"), labels=REMARKS)

    def __init__(self, rows: tuple[RosterRow, ...]) -> None:
        unused = [name for name in ("total", "tie_breaks") if not any(getattr(row, name) for row in rows)]
        super().__init__(rows, unused)
        self.export_sequence = [column.name for column in self.columns]


class ProgressTable(Table):
    year: int

    department = Column(_("Department"), "department_name", link=link_to_department("planner"), css="unit")
    stage = Column(_("State"))
    scored = NumberColumn(_("With a total score"), css="line")
    changed_at = TimeColumn(_("When"))

    def render_stage(self, value: str, record: CommitteeProgress) -> str:
        tag = formatting.tag(COMMITTEE_STAGES[value], value)
        if record.roster_id is None:
            return tag
        address = reverse("roster", args=[record.department_id, self.year, record.roster_id])
        return format_html(
            '{} <a href="{}">{}</a>', tag, address, gettext("Review") if value == "submitted" else gettext("Open")
        )

    def render_scored(self, value: int, record: CommitteeProgress) -> str:
        return f"{value} / {record.still_in}"
