"""Charts of seats and rivals."""

from typing import Any

import pandas as pd
from django.utils.translation import gettext as _

from admissions.reports.tables import records
from admissions.web.charts import AMBER, GREY, SHARE, TEAL, Figure, bars, figure, line, named_rows, safe

TOP = 12
FEWEST_CONTESTS = 10


def fill_curves(forecasts: dict[str, dict[str, Any]]) -> Figure:
    """The chance of filling the quota against the wait list's length, with a mark at each plan's own length."""
    traces = []
    for i, (name, found) in enumerate(forecasts.items()):
        hover = {"hovertemplate": "%{x}: %{y:.0%}<extra></extra>"}
        traces.append(line(range(len(found["curve"])), found["curve"], safe(name), i, **hover))
        traces.append(
            line([found["waitlisted"]], [found["chance_full"]], "", i, markers=True, showlegend=False, **hover)
        )
        traces[-1]["marker"]["size"] = 13
    level = next(iter(forecasts.values()))["certainty"] / 100
    rule = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": level,
        "y1": level,
        "line": {"color": GREY, "dash": "dot", "width": 1},
    }
    return figure(
        traces,
        _("Wait list length"),
        _("Chance of filling the quota"),
        yaxis=SHARE | {"range": [-0.03, 1.05]},
        shapes=[rule],
        height=290,
    )


def _intervals(rows: list[dict[str, Any]], label: str, value: str, name: str = "") -> dict[str, Any]:
    spans = {
        "array": [r["high"] - r[value] for r in rows],
        "arrayminus": [r[value] - r["low"] for r in rows],
        "color": TEAL,
        "symmetric": False,
    }
    return line([r[value] for r in rows], [safe(r[label]) for r in rows], name, mode="markers", error_x=spans)


def against_fact(rows: list[dict[str, Any]]) -> Figure:
    fact = line([r["came"] for r in rows], [safe(r["department"]) for r in rows], _("Enrolled"), 2, mode="markers")
    fact["marker"] |= {"color": AMBER, "size": 10}
    return figure(
        [_intervals(rows, "department", "expected", _("Forecast, with its 90-in-100 range")), fact],
        _("Applicants"),
        **named_rows(len(rows)),
    )


def _names(rows: pd.DataFrame) -> list[str]:
    return [safe(name) for name in rows["rival"]]


def shared(rivals: pd.DataFrame) -> Figure:
    rows = rivals[rivals["shared"] > 0].head(TOP)
    return figure(
        [bars(rows["share"].tolist(), _names(rows), orientation="h")],
        _("Share of our applicants"),
        xaxis=SHARE,
        **named_rows(len(rows)),
    )


def wins(rivals: pd.DataFrame) -> Figure:
    rows = rivals.assign(contests=rivals["won"] + rivals["lost"]).nlargest(TOP, "contests").query("contests > 0")
    rows = rows.assign(rival=rows["rival"] + " (" + rows["won"].astype(str) + "/" + rows["contests"].astype(str) + ")")
    even = {
        "type": "line",
        "yref": "paper",
        "x0": 0.5,
        "x1": 0.5,
        "y0": 0,
        "y1": 1,
        "line": {"color": GREY, "width": 1},
    }
    layout = named_rows(len(rows)) | {"xaxis": SHARE | {"range": [-0.02, 1.02]}, "shapes": [even]}
    return figure([_intervals(records(rows), "rival", "win_rate")], _("Share who chose us"), **layout)


def losses(rivals: pd.DataFrame) -> Figure:
    rows = rivals.nlargest(TOP, "lost").query("lost > 0")
    return figure(
        [bars(rows["lost"].tolist(), _names(rows), orientation="h")], _("Applicants"), **named_rows(len(rows))
    )


def over_years(years: pd.DataFrame, column: str, title: str) -> Figure:
    groups = enumerate(years.sort_values("year").groupby("rival"))
    traces = [
        line(rows["year"].tolist(), rows[column].tolist(), safe(name), i, markers=True) for i, (name, rows) in groups
    ]
    return figure(traces, "", title, xaxis={"dtick": 1, "tickformat": "d"}, yaxis=SHARE, height=400, showlegend=True)


def wins_over_years(years: pd.DataFrame) -> Figure | None:
    """A year with only a few contests is left out, since a point has no interval to show its doubt."""
    enough = years[years["won"] + years["lost"] >= FEWEST_CONTESTS]
    return over_years(enough, "win_rate", _("Share who chose us")) if enough["rival"].duplicated().any() else None
