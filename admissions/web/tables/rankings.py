"""The ranked list, and an applicant's own list."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from admissions.models import Applicant, Choice, Method
from admissions.reports import exports
from admissions.reports.ranked_list import RankedApplicant, ranked_applicants, sort_scores
from admissions.web import formatting
from admissions.web.tables.base import (
    ApplicantColumn,
    ChanceColumn,
    Column,
    DecisionColumn,
    LabelColumn,
    NumberColumn,
    Table,
)
from modeling.ranks import DECIMALS


class RankingColumns(Table):
    """Of RankedApplicant. The download has the columns of `export rankings`."""

    rank = Column(_("Rank"), orderable=True)
    applicant = ApplicantColumn(orderable=True)
    probability = ChanceColumn(_("Enrolment probability"), css="wide", export_decimals=DECIMALS)
    matching_level = Column(_("Matching level"), "level")
    decision = DecisionColumn(orderable=True)
    department = Column(_("Department"), "department_name", visible=False)
    score = NumberColumn(
        _("Model's value, which sets the order (no exam score)"), export_decimals=DECIMALS, visible=False
    )
    method = LabelColumn(_("Method"), labels=dict(Method.choices), visible=False)
    name = Column(_("Name"), visible=False)
    position = Column(_("Position"), visible=False)
    pool = Column(_("Extra quota"), visible=False)

    export_sequence = exports.RANKINGS.columns


class RankingTable(RankingColumns):
    """One department's `ranked_scores`. `query` is carried along to the applicants' pages."""

    query = ""
    shows_probabilities = True
    reset_text = _("Show everybody")

    class Meta:
        attrs = {"class": "ranking"}
        order_by = "rank"
        empty_text = _("Nobody matches.")

    def records(self) -> list[RankedApplicant]:
        return ranked_applicants(super().records())

    def order_rank(self, scores: QuerySet[Any], is_descending: bool) -> tuple[QuerySet[Any], bool]:
        return sort_scores(scores, "rank", is_descending), True

    def order_applicant(self, scores: QuerySet[Any], is_descending: bool) -> tuple[QuerySet[Any], bool]:
        return sort_scores(scores, "applicant", is_descending), True

    def order_decision(self, scores: QuerySet[Any], is_descending: bool) -> tuple[QuerySet[Any], bool]:
        return sort_scores(scores, "decision", is_descending), True

    def render_applicant(self, value: str, record: RankedApplicant) -> str:
        return ApplicantColumn.with_name(value, record, f"applicants/{record.applicant_id}/{self.query}")

    def render_matching_level(self, value: int, record: RankedApplicant) -> str:
        return formatting.level(value)


class UnscoredTable(Table):
    """Of the Applicants whom the run has not seen."""

    query = ""

    applicant = ApplicantColumn()
    probability = Column(_("Enrolment probability"), "id")

    def render_applicant(self, value: str, record: Applicant) -> str:
        return ApplicantColumn.with_name(value, record, f"applicants/{record.id}/{self.query}")

    def render_probability(self, value: int, record: Applicant) -> str:
        return formatting.tag(_("Not scored"), "waitlisted")

    class Meta:
        empty_text = _("Nobody matches.")


class ChoiceListTable(Table):
    """An applicant's choices, with the one at `department_id` marked."""

    department_id: int

    school = Column(_("School"), "department__institution__name")
    department = Column(_("Department"), "department__name")
    city = Column(_("City or county"), "department__city", css="roomy")
    decision = DecisionColumn()

    def row_class(self, record: Choice) -> str:
        return "here" if record.department_id == self.department_id else ""
