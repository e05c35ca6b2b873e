"""The look that all charts share."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

TEAL, AMBER, GREY = "#0b6e69", "#c9562c", "#7d8e96"
# A series' `style` is its place in these lists, so that none is told by colour alone.
COLOURS = [TEAL, AMBER, "#3b76a3", "#8a5aa8", GREY, "#b08900"]
DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"]
SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star"]
PATTERNS = ["", "/", ".", "x"]
HEIGHT = 320
MARGIN = 10


def safe(text: object) -> str:
    return escape(str(text), quote=False)


def _axis(title: str) -> dict[str, object]:
    return {
        "title": {"text": title, "standoff": 8},
        "automargin": True,
        "fixedrange": True,
        "gridcolor": "#e8edef",
        "zeroline": False,
    }


def x_axis(title: str = "", **options: Any) -> go.layout.XAxis:
    return go.layout.XAxis(_axis(title), **options)


def y_axis(title: str = "", **options: Any) -> go.layout.YAxis:
    return go.layout.YAxis(_axis(title), **options)


def share_x_axis(title: str = "", **options: Any) -> go.layout.XAxis:
    return x_axis(title, tickformat=".0%", rangemode="tozero", **options)


def share_y_axis(title: str = "", **options: Any) -> go.layout.YAxis:
    return y_axis(title, tickformat=".0%", rangemode="tozero", **options)


def figure(
    traces: Sequence[Any],
    x: go.layout.XAxis,
    y: go.layout.YAxis,
    height: int = HEIGHT,
    legend: bool | None = None,
    shapes: Sequence[go.layout.Shape] = (),
    right_margin: int = 15,
) -> go.Figure:
    """There is a legend if several series have a place in it, unless `legend` says otherwise."""
    if legend is None:
        legend = sum(trace.showlegend is not False for trace in traces) > 1
    layout = go.Layout(
        template=go.layout.Template(),
        xaxis=x,
        yaxis=y,
        height=height,
        shapes=shapes,
        showlegend=legend,
        legend=go.layout.Legend(orientation="h", y=1.02, yanchor="bottom", traceorder="normal"),
        margin=go.layout.Margin(l=MARGIN, r=right_margin, t=MARGIN, b=MARGIN),
        font=go.layout.Font(family="system-ui, sans-serif", size=13, color="#18262e"),
    )
    return go.Figure(list(traces), layout)


def named_rows(traces: Sequence[Any], x: go.layout.XAxis, rows: int, row_height: int = 24, **options: Any) -> go.Figure:
    """Horizontal marks with a name for each row, the first at the top."""
    names = y_axis(type="category", autorange="reversed", dtick=1)
    return figure(traces, x, names, height=max(220, 110 + row_height * rows), **options)


def line(x: Iterable[Any], y: Iterable[Any], name: str = "", style: int = 0, **options: Any) -> go.Scatter:
    look = {
        "mode": "lines",
        "line": go.scatter.Line(dash=DASHES[style], color=COLOURS[style]),
        "marker": go.scatter.Marker(symbol=SYMBOLS[style], size=8),
    }
    return go.Scatter(x=list(x), y=list(y), name=name, **look | options)


def bars(x: Iterable[Any], y: Iterable[Any], name: str = "", style: int = 0, **options: Any) -> go.Bar:
    pattern = go.bar.marker.Pattern(shape=PATTERNS[style], fgcolor="white", bgcolor=COLOURS[style], solidity=0.2)
    marker = go.bar.Marker(color=COLOURS[style], pattern=pattern)
    return go.Bar(x=list(x), y=list(y), name=name, marker=marker, **options)


def row_bars(
    values: Iterable[float], names: Iterable[object], name: str = "", style: int = 0, **options: Any
) -> go.Bar:
    return bars(values, map(safe, names), name, style, orientation="h", **options)


def row_intervals(
    values: Sequence[float], lows: Iterable[float], highs: Iterable[float], names: Iterable[object], name: str = ""
) -> go.Scatter:
    spans = go.scatter.ErrorX(
        array=[high - value for value, high in zip(values, highs, strict=True)],
        arrayminus=[value - low for value, low in zip(values, lows, strict=True)],
        symmetric=False,
        color=TEAL,
    )
    return line(values, map(safe, names), name, mode="markers", error_x=spans)


def diagonal() -> go.Scatter:
    return line([0, 1], [0, 1], showlegend=False, hoverinfo="skip", line=go.scatter.Line(color=GREY, width=1))


def load_plotly() -> None:
    """Plotly imports each of its classes at its first use, which would otherwise hold up some visitor."""
    traces = [row_intervals([0], [0], [0], [""]), bars([0], [0]), go.Box(marker=go.box.Marker())]
    figure(traces, x_axis(), y_axis(), shapes=[go.layout.Shape(line=go.layout.shape.Line())]).to_dict()
