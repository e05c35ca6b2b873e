"""Charts of plans and of results."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
from django.utils.translation import gettext as _

from admissions.seats.cutting import CutList, PlanForecast
from admissions.seats.results import DepartmentResult
from admissions.web.charts import style
from admissions.web.formatting import score

HOVER = "%{x}: %{y:.0%}<extra></extra>"
TICKS = 5
LEFT_MARGIN, RIGHT_MARGIN = 52, 24  # static/seatwise.css lines the slider up with these


def cutoff_picture(planned: CutList) -> go.Figure:
    """The chance of filling the quota against the cut-off. Its axis counts the wait list, and its first shape is the line to drag."""
    steps = [planned.step(end) for end in planned.ends if end >= planned.last_seat]
    longest = max(steps[-1].waitlisted, 1)
    lengths, chances = [step.waitlisted for step in steps], [step.chance_full for step in steps]
    traces = [style.line(lengths, chances, showlegend=False, fill="tozeroy", fillcolor="#e2f3f1")]
    if planned.suggested_end is not None:
        suggested = planned.step(planned.suggested_end)
        marker = go.scatter.Marker(color=style.TEAL, size=12)
        traces.append(
            style.line([suggested.waitlisted], [suggested.chance_full], _("Suggested"), mode="markers", marker=marker)
        )
    if (depth := planned.merit.last_depth) is not None:
        name = _("Last year's list reached position %(number)s") % {"number": depth}
        traces.append(style.line([min(depth, longest)] * 2, [0, 1], name, style=2))

    ticked = [steps[index] for index in np.unique(np.linspace(0, len(steps) - 1, TICKS).round().astype(int))]
    has_scores = planned.merit.has_scores
    x = style.x_axis(
        _("Cut-off score (wait list length)") if has_scores else _("Wait list length"),
        range=[0, longest],
        tickvals=[step.waitlisted for step in ticked],
        ticktext=[
            f"{score(step.cutoff)}<br>({step.waitlisted})" if has_scores else str(step.waitlisted) for step in ticked
        ],
    )
    chosen = planned.summary.waitlisted
    line = go.layout.Shape(
        type="line", x0=chosen, x1=chosen, y0=0, y1=1.03, line=go.layout.shape.Line(color=style.AMBER, width=4)
    )
    y = style.share_y_axis(range=[-0.06, 1.04])
    figure = style.figure(traces, x, y, height=300, legend=True, shapes=[line, _certainty_line(planned.certainty)])
    figure.layout.yaxis.automargin = False
    figure.layout.margin = go.layout.Margin(l=LEFT_MARGIN, r=RIGHT_MARGIN, t=style.MARGIN, b=style.MARGIN)
    return figure


def _certainty_line(certainty: int) -> go.layout.Shape:
    dotted = go.layout.shape.Line(color=style.GREY, dash="dot", width=1)
    return go.layout.Shape(type="line", xref="paper", x0=0, x1=1, y0=certainty / 100, y1=certainty / 100, line=dotted)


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
    target = _certainty_line(next(iter(by_name.values())).certainty)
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
        _("Forecast, with its 90-in-100 range"),
    )
    diamonds = go.scatter.Marker(symbol="diamond", color=style.AMBER, size=10)
    placed = [result.placed for result in results]
    facts = style.line(placed, range(len(placed)), _("Placed"), mode="markers", marker=diamonds, hoverinfo="x")
    return style.named_rows(names, [forecasts, facts], style.x_axis(_("Applicants")))
