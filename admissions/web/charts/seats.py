"""Charts of plans and of results."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go
from django.utils.translation import gettext as _

from admissions.seats.planner import PlanForecast
from admissions.seats.results import DepartmentResult
from admissions.web.charts import style

HOVER = "%{x}: %{y:.0%}<extra></extra>"


def fill_curves(by_name: Mapping[str, PlanForecast]) -> go.Figure:
    """The chance of filling the quota against the wait list's length, with a mark at each plan's own length."""
    traces = []
    for index, (name, plan) in enumerate(by_name.items()):
        curve = style.line(range(len(plan.curve)), plan.curve, style.safe(name), index, hovertemplate=HOVER)
        mark = style.line(
            [plan.waitlisted],
            [plan.chance_full],
            "",
            index,
            mode="lines+markers",
            showlegend=False,
            hovertemplate=HOVER,
        )
        mark.marker.size = 13
        traces += [curve, mark]
    certainty = next(iter(by_name.values())).certainty / 100
    dotted = go.layout.shape.Line(color=style.GREY, dash="dot", width=1)
    target = go.layout.Shape(type="line", xref="paper", x0=0, x1=1, y0=certainty, y1=certainty, line=dotted)
    y = style.share_y_axis(_("Chance of filling the quota"), range=[-0.03, 1.05])
    return style.figure(traces, style.x_axis(_("Wait list length")), y, height=290, shapes=[target])


def against_fact(results: Sequence[DepartmentResult]) -> go.Figure:
    """The last forecast of each department that has one, and whose number placed is known."""
    results = [result for result in results if result.forecasts and result.placed is not None]
    names, last = [result.department_name for result in results], [result.forecasts[-1] for result in results]
    forecasts = style.row_intervals(
        [forecast.expected for forecast in last],
        [forecast.low for forecast in last],
        [forecast.high for forecast in last],
        names,
        _("Forecast, with its 90-in-100 range"),
    )
    diamonds = go.scatter.Marker(symbol="diamond", color=style.AMBER, size=10)
    placed = [result.placed for result in results]
    facts = style.line(placed, map(style.safe, names), _("Placed"), mode="markers", marker=diamonds)
    return style.named_rows([forecasts, facts], style.x_axis(_("Applicants")), len(results))
