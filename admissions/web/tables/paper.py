"""The published method's systems, winners and rates."""

from typing import Any

from django.http import QueryDict
from django.template.defaultfilters import yesno
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from admissions.core.calendar import local_year
from admissions.models import Method
from admissions.reports.paper import VariantComparison
from admissions.web import formatting
from admissions.web.tables.base import Column, LabelColumn, NumberColumn, PercentColumn, Table
from admissions.web.wording import TERMS, term
from modeling.paper.metrics import MATRICES, MEASURES
from modeling.paper.report import Design, SystemReport, Winner

METRICS = [f"{matrix}-{measure}" for matrix in MATRICES for measure in MEASURES]


class DesignTable(Table):
    years = Column(_("Modelling years"))
    location = Column(_("Location"))
    processing = LabelColumn(_("Processing"), labels=TERMS)
    target = LabelColumn(_("Target"), labels=TERMS)

    def render_years(self, value: tuple[int, ...], record: Design) -> str:
        return "+".join(str(local_year(year)) for year in value)

    def render_location(self, value: bool, record: Design) -> str:
        return str(yesno(value))


class WinnersTable(DesignTable):
    """Each metric leads to its system's coefficients, under the page's `query`; the `chosen` one is marked."""

    query: QueryDict
    chosen: Winner

    metric = Column(_("Metric"))
    value = NumberColumn(_("Value"), decimals=2)

    class Meta:
        sequence = ("metric", "value", "...")

    def row_class(self, record: Winner) -> str:
        return "here" if record == self.chosen else ""

    def render_metric(self, value: str, record: Winner) -> str:
        query = self.query.copy()
        query["winner"] = value
        return format_html('<a href="?{}#coefficients">{}</a>', query.urlencode(), term(value))


class MetricColumn(NumberColumn):
    """A system's value on one metric, if it competes on that."""

    def __init__(self, metric: str) -> None:
        super().__init__(term(metric), "metrics", decimals=2)
        self.metric = metric

    def render(self, value: Any, record: SystemReport) -> str:
        return super().render(value.get(self.metric), record)


class SystemsTable(DesignTable):
    combination = Column(_("Combination"))
    auc = NumberColumn("AUC", decimals=2)
    hosmer_lemeshow = NumberColumn("H-L p", decimals=2)
    dropped = Column(_("Gates"))

    class Meta:
        attrs = {"class": "small dense"}
        sequence = ("combination", "...")

    def __init__(self, systems: tuple[SystemReport, ...]) -> None:
        super().__init__(systems, extra_columns=[(metric, MetricColumn(metric)) for metric in METRICS])

    def row_class(self, record: SystemReport) -> str:
        return "muted" if record.dropped else ""

    def render_dropped(self, value: str, record: SystemReport) -> str:
        return term(value) if value else "✓ " + gettext("Passed")


class EstimatesTable(Table):
    term = Column(_("Term"), heads_row=True)
    value = NumberColumn(_("Coefficient"), decimals=3)
    standard_error = NumberColumn(_("Standard error"), decimals=3)

    def render_term(self, value: str, record: Any) -> str:
        return term(value)


class VariantsTable(Table):
    method = LabelColumn(_("Method"), labels=dict(Method.choices), heads_row=True)
    departments = NumberColumn(_("Departments ranked"))
    trending_up = PercentColumn(_("Trending up"), decimals=1, css="strong")
    published_trending_up = PercentColumn(_("In the paper"), decimals=1)
    matching_trend = PercentColumn(_("Matching trend"), decimals=1, css="strong")
    published_matching_trend = PercentColumn(_("In the paper"), decimals=1)

    def render_departments(self, value: tuple[object, ...], record: VariantComparison) -> str:
        return formatting.fixed(len(value))
