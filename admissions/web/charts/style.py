"""The look that all charts share."""

import textwrap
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
LETTERS_ON_A_LINE = 42
LINE_HEIGHT, ROW_GAP, AXIS_HEIGHT = 17, 8, 65  # pixels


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


def wrapped(text: object) -> list[str]:
    """In lines that fit a phone, on which a Chinese character is twice as wide as a letter."""
    text = str(text)
    return [safe(each) for each in textwrap.wrap(text, LETTERS_ON_A_LINE // (1 if text.isascii() else 2))] or [""]


def named_rows(
    names: Iterable[object], traces: Sequence[Any], x: go.layout.XAxis, thickness: int = 12, **options: Any
) -> go.Figure:
    """Horizontal marks at 0, 1, 2... from the top, `thickness` pixels high. Each row's name stands above it, where there is room."""
    labels = list(map(wrapped, names))
    label_height = LINE_HEIGHT * max(map(len, labels), default=1)
    row_height = label_height + thickness + ROW_GAP
    half_mark = thickness / 2 / row_height  # in rows
    names_trace = go.Scatter(
        x=[0] * len(labels),
        y=[row - half_mark for row in range(len(labels))],
        text=["<br>".join(lines) for lines in labels],
        xaxis="x2",
        mode="text",
        textposition="top right",
        textfont=go.scatter.Textfont(size=12),
        cliponaxis=False,
        hoverinfo="skip",
        showlegend=False,
    )
    rows = go.layout.YAxis(visible=False, fixedrange=True, range=[len(labels) - 1 + 2 * half_mark, 2 * half_mark - 1])
    legend_height = 2 * LINE_HEIGHT * sum(trace.showlegend is not False for trace in traces[1:])
    height = AXIS_HEIGHT + legend_height + row_height * len(labels)
    chart = figure([*traces, names_trace], x, rows, height=height, **options)
    chart.layout.xaxis2 = go.layout.XAxis(overlaying="x", visible=False, fixedrange=True, range=[0, 1])
    chart.layout.bargap = 1 - 2 * half_mark
    return chart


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


def row_bars(values: Sequence[float | None], name: str = "", style: int = 0, **options: Any) -> go.Bar:
    return bars(values, range(len(values)), name, style, orientation="h", hoverinfo="x", **options)


def row_intervals(values: Sequence[float], lows: Iterable[float], highs: Iterable[float], name: str = "") -> go.Scatter:
    spans = go.scatter.ErrorX(
        array=[high - value for value, high in zip(values, highs, strict=True)],
        arrayminus=[value - low for value, low in zip(values, lows, strict=True)],
        symmetric=False,
        color=TEAL,
    )
    return line(values, range(len(values)), name, mode="markers", error_x=spans, hoverinfo="x")


def diagonal() -> go.Scatter:
    return line([0, 1], [0, 1], showlegend=False, hoverinfo="skip", line=go.scatter.Line(color=GREY, width=1))


def load_plotly() -> None:
    """Plotly imports each of its classes at its first use, which would otherwise hold up some visitor."""
    traces = [row_intervals([0], [0], [0]), bars([0], [0], error_y=go.bar.ErrorY()), go.Box(marker=go.box.Marker())]
    named_rows([""], traces, x_axis(), shapes=[go.layout.Shape(line=go.layout.shape.Line())]).to_dict()
