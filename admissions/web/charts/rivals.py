"""Charts of rivals."""

from collections.abc import Callable, Sequence
from heapq import nlargest

import plotly.graph_objects as go
from django.utils.translation import gettext as _

from admissions.core.calendar import local_year
from admissions.reports.rivals import Rival, RivalYear
from admissions.web.charts import style

MOST_RIVALS = 12
FEWEST_CONTESTS = 10


def _top(rivals: Sequence[Rival], size: Callable[[Rival], int]) -> list[Rival]:
    return nlargest(MOST_RIVALS, filter(size, rivals), key=size)


def shared(rivals: Sequence[Rival]) -> go.Figure:
    top = _top(rivals, lambda rival: rival.shared)
    trace = style.row_bars([rival.share for rival in top])
    return style.named_rows([rival.name for rival in top], [trace], style.share_x_axis(_("Share of our applicants")))


def wins(rivals: Sequence[Rival]) -> go.Figure:
    top = _top(rivals, lambda rival: rival.contests)
    trace = style.row_intervals(
        [rival.win_rate or 0 for rival in top],
        [rival.low or 0 for rival in top],
        [rival.high or 0 for rival in top],
    )
    names = [f"{rival.name} ({rival.won}/{rival.contests})" for rival in top]
    thin = go.layout.shape.Line(color=style.GREY, width=1)
    even = go.layout.Shape(type="line", yref="paper", x0=0.5, x1=0.5, y0=0, y1=1, line=thin)
    x = style.share_x_axis(_("Share who chose us"), range=[-0.02, 1.02])
    return style.named_rows(names, [trace], x, shapes=[even])


def losses(rivals: Sequence[Rival]) -> go.Figure:
    top = _top(rivals, lambda rival: rival.went_there)
    trace = style.row_bars([rival.went_there for rival in top])
    return style.named_rows([rival.name for rival in top], [trace], style.x_axis(_("Applicants")))


def shared_over_years(years: Sequence[RivalYear]) -> go.Figure:
    return _over_years(years, lambda point: point.share, _("Share of our applicants"))


def wins_over_years(years: Sequence[RivalYear]) -> go.Figure | None:
    """A year with only a few contests is left out, since a point has no interval to show its doubt."""
    points = [point for point in years if point.contests >= FEWEST_CONTESTS]
    has_a_line = len({point.name for point in points}) < len(points)
    return _over_years(points, lambda point: point.win_rate, _("Share who chose us")) if has_a_line else None


def _over_years(years: Sequence[RivalYear], share: Callable[[RivalYear], float | None], title: str) -> go.Figure:
    traces = []
    for index, name in enumerate(sorted({point.name for point in years})):
        points = [point for point in years if point.name == name]
        x, y = [local_year(point.year) for point in points], map(share, points)
        traces.append(style.line(x, y, "<br>".join(style.wrapped(name)), index, mode="lines+markers"))
    return style.figure(
        traces, style.x_axis(dtick=1, tickformat="d"), style.share_y_axis(title), height=460, legend=True
    )
