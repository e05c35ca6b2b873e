"""The published method's workings, and the paper's figures."""

from collections.abc import Sequence
from typing import NamedTuple

import plotly.graph_objects as go
from django.utils.translation import gettext as _

from admissions.core.calendar import local_year
from admissions.reports.paper import VariantComparison
from admissions.web.charts import style
from admissions.web.wording import TRENDS, method_label, term
from modeling.paper.report import Winner


def roc(winners: Sequence[Winner]) -> go.Figure:
    traces = [style.diagonal()]
    for index, winner in enumerate(winners):
        label = f"{winner.matrix_name} (AUC {winner.auc:.2f})"
        traces.append(style.line(winner.roc.false_positive_rates, winner.roc.true_positive_rates, label, index))
    x, y = style.x_axis(_("False positive rate")), style.y_axis(_("True positive rate"))
    return style.figure(traces, x, y, legend=True)


def weights(winners: Sequence[Winner]) -> go.Figure:
    trace = style.row_bars([winner.weight for winner in winners])
    return style.named_rows([term(winner.metric) for winner in winners], [trace], style.x_axis(_("Weight in PC1")))


def coefficients(winner: Winner) -> go.Figure:
    terms = winner.coefficients
    trace = style.row_bars([each.value for each in terms])
    return style.named_rows([term(each.term) for each in terms], [trace], style.x_axis(_("Coefficient")))


class Performance(NamedTuple):
    department: str
    mp: float
    trend: str


def _performances_by_year(variant: VariantComparison, scored_year: int) -> dict[int, list[Performance]]:
    """The criteria year's, then the scored year's if its outcomes are in."""
    rows = variant.departments
    by_year = {variant.criteria_year: [Performance(row.name, row.criteria_mp, row.criteria_trend) for row in rows]}
    for row in rows:
        if row.scored_mp is not None and row.scored_trend:
            by_year.setdefault(scored_year, []).append(Performance(row.name, row.scored_mp, row.scored_trend))
    return by_year


def performances(variants: Sequence[VariantComparison], scored_year: int) -> go.Figure:
    """Figure 3: the spread of the departments' MP, for each variant and year."""
    boxes: list[go.Box] = []
    names = []
    for variant in variants:
        for index, (year, departments) in enumerate(_performances_by_year(variant, scored_year).items()):
            box = go.Box(
                x=[each.mp for each in departments],
                y0=len(boxes),
                width=0.4,
                text=[style.safe(each.department) for each in departments],
                name=str(local_year(year)),
                orientation="h",
                marker=go.box.Marker(color=style.COLOURS[index]),
                showlegend=False,
            )
            boxes.append(box)
            names.append(f"{method_label(variant.method)} {local_year(year)}")
    x = style.x_axis(_("Matching performance (MP)"), rangemode="tozero")
    return style.named_rows(names, boxes, x, thickness=24)


def trends(variant: VariantComparison, scored_year: int) -> go.Figure:
    """Figure 5: each department's MP in both years, labelled with its trend."""
    names, traces = [row.name for row in variant.departments], []
    for index, (year, departments) in enumerate(_performances_by_year(variant, scored_year).items()):
        by_name = {each.department: each for each in departments}
        rows = [by_name.get(name) for name in names]
        texts = [str(TRENDS[row.trend]) if row else "" for row in rows]
        mps = [row.mp if row else None for row in rows]
        traces.append(
            style.row_bars(mps, str(local_year(year)), index, text=texts, textposition="outside", cliponaxis=False)
        )
    x = style.x_axis(_("Matching performance (MP)"))
    return style.named_rows(names, traces, x, thickness=16 * len(traces), legend=True, right_margin=70)
