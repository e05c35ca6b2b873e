"""Plotly figures as plain data. Plotly reads markup in text, so users' text goes through `safe`."""

from html import escape
from typing import Any

Figure = dict[str, Any]
TEAL, AMBER, GREY, BAND = "#0b6e69", "#c9562c", "#7d8e96", "rgba(20, 150, 142, 0.16)"
COLOURS = [TEAL, AMBER, "#3b76a3", "#8a5aa8", GREY, "#b08900"]
# With the colours, so that no series is told by colour alone.
DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"]
SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star"]
PATTERNS = ["", "/", ".", "x"]
SHARE = {"tickformat": ".0%", "rangemode": "tozero"}


def safe(text: object) -> str:
    return escape(str(text), quote=False)


def figure(traces: list[dict[str, Any]], x: str = "", y: str = "", /, **layout: Any) -> Figure:
    """`x` and `y` are the axes' titles."""
    for name, title in (("xaxis", x), ("yaxis", y)):
        layout[name] = {
            "title": {"text": title, "standoff": 8},
            "automargin": True,
            "fixedrange": True,
            "gridcolor": "#e8edef",
            "zeroline": False,
        } | layout.get(name, {})
    defaults = {
        "height": 320,
        "margin": {"l": 10, "r": 15, "t": 10, "b": 10},
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#18262e"},
        "colorway": COLOURS,
        "showlegend": sum(trace.get("showlegend", True) for trace in traces) > 1,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
    }
    return {"data": traces, "layout": defaults | layout}


def line(x: Any, y: Any, name: str = "", style: int = 0, markers: Any = False, **more: Any) -> dict[str, Any]:
    look = {"line": {"dash": DASHES[style], "color": COLOURS[style]}, "marker": {"symbol": SYMBOLS[style], "size": 8}}
    return (
        {"type": "scatter", "mode": "lines+markers" if markers else "lines", "x": list(x), "y": list(y), "name": name}
        | look
        | more
    )


def bars(x: Any, y: Any, name: str = "", style: int = 0, **more: Any) -> dict[str, Any]:
    marker = {
        "color": COLOURS[style],
        "pattern": {"shape": PATTERNS[style], "fgcolor": "white", "bgcolor": COLOURS[style], "solidity": 0.2},
    }
    return {"type": "bar", "x": list(x), "y": list(y), "name": name, "marker": marker} | more


def diagonal() -> dict[str, Any]:
    return line([0, 1], [0, 1], showlegend=False, hoverinfo="skip") | {"line": {"color": GREY, "width": 1}}


def named_rows(count: int) -> dict[str, Any]:
    """Layout for horizontal marks with a name for each row, the first at the top."""
    return {"height": max(220, 110 + 24 * count), "yaxis": {"type": "category", "autorange": "reversed", "dtick": 1}}
