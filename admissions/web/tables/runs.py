"""Runs, their departments, and their measures."""

from typing import NamedTuple

from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from admissions.models import Method, Ranking, Run
from admissions.runs.staleness import Revisions
from admissions.web import formatting
from admissions.web.tables.base import (
    ActorColumn,
    Column,
    LabelColumn,
    NumberColumn,
    Table,
    TimeColumn,
    YearColumn,
    link_to,
    link_to_department,
)
from admissions.web.wording import method_label
from modeling.results import DepartmentMeasures, Measures


class RunsTable(Table):
    revisions: Revisions

    run = Column(_("Run"), "id", link=link_to("run"))
    year = YearColumn()
    created_at = TimeColumn(_("When"))
    owner = ActorColumn(_("Who"))
    lead = LabelColumn(_("Shown first"), labels=dict(Method.choices))
    state = Column(_("State"))

    class Meta:
        attrs = {"class": "stacked"}

    def render_run(self, value: int, record: Run) -> str:
        return gettext("Run %(id)s") % {"id": value}

    def render_state(self, value: str, record: Run) -> str:
        return formatting.run_state(record, self.revisions.is_stale(record))


class RunDepartmentsTable(Table):
    """The ranking shown for each department. `gaps` says, by department id, why the run's first method has none."""

    run: Run
    year: int
    query: str
    gaps: dict[int, str]

    department = Column(_("Department"), "department__name", link=link_to_department("ranking"), css="unit")
    stage = Column(_("Stage"), "department_id")
    method = Column(_("Method"))
    backtest = NumberColumn(_("AUC in the back-test"), "summary__backtest")

    def render_stage(self, value: int, record: Ranking) -> str:
        known = self.run.stage_of(value)
        return formatting.stage_name(known) if known else formatting.NOTHING

    def render_method(self, value: str, record: Ranking) -> str:
        reason = formatting.gap_reason(self.gaps.get(record.department_id, ""))
        return format_html("{}{}", method_label(value), formatting.aside(reason))

    def render_backtest(self, value: DepartmentMeasures | None, record: Ranking) -> str:
        return formatting.fixed(value.auc if value else None, 2)


class MethodMeasures(NamedTuple):
    method: str
    measures: Measures


class DepartmentBacktest(NamedTuple):
    department_id: int
    name: str
    measures: Measures


class MeasuresTable(Table):
    offers = NumberColumn(_("Offered a seat"), "measures__offers")
    auc = NumberColumn("AUC", "measures__auc", decimals=3)
    log_loss = NumberColumn(_("Log loss"), "measures__log_loss", decimals=3)
    baseline = NumberColumn(_("Log loss of last year's yield"), "measures__baseline_log_loss", decimals=3)
    calibration_error = NumberColumn(_("Calibration error"), "measures__calibration_error", decimals=3)
    mp = NumberColumn("MP", "measures__mp", decimals=2)


class MethodsTable(MeasuresTable):
    """Of MethodMeasures."""

    method = LabelColumn(_("Method"), labels=dict(Method.choices), heads_row=True)

    class Meta:
        sequence = ("method", "...")


class UniversityMethodsTable(MethodsTable):
    """With the `lead` method marked."""

    lead: str

    departments = NumberColumn(_("Departments ranked"), "measures__departments")

    class Meta:
        sequence = ("method", "departments", "...")

    def row_class(self, record: MethodMeasures) -> str:
        return "here" if record.method == self.lead else ""

    def render_method(self, value: str, record: MethodMeasures) -> str:
        mark = formatting.tag(_("Shown first"), "done") if value == self.lead else ""
        return format_html("{} {}", method_label(value), mark)


class DepartmentBacktestsTable(MeasuresTable):
    year: int
    query: str

    name = Column(_("Department"), link=link_to_department("trust"), css="unit")

    class Meta:
        sequence = ("name", "...")
