"""The paper's figures."""

from typing import Any

from django.utils.translation import gettext as _

from admissions.models import Method
from admissions.web.charts import COLOURS, Figure, bars, diagonal, figure, line, named_rows, safe
from admissions.web.wording import TRENDS, term
from modeling.paper.matching import LEVELS


def by_level(series: dict[str, list[int]]) -> Figure:
    """Figure 2."""
    traces = [
        bars(LEVELS, counts, name, i, text=counts, textposition="outside", cliponaxis=False)
        for i, (name, counts) in enumerate(series.items())
    ]
    return figure(traces, _("Matching level"), _("Applicants"), xaxis={"type": "category"}, showlegend=True)


def roc(winners: list[dict[str, Any]]) -> Figure:
    """A matrix's two metrics pick the same system, so each curve is drawn once."""
    traces = [
        line(w["roc"][0], w["roc"][1], f"{w['metric'].split('-')[0]} (AUC {w['auc']:.2f})", i)
        for i, w in enumerate(winners[::2])
    ]
    return figure([diagonal(), *traces], _("False positive rate"), _("True positive rate"), showlegend=True)


def weights(winners: list[dict[str, Any]]) -> Figure:
    trace = bars([w["weight"] for w in winners], [term(w["metric"]) for w in winners], orientation="h")
    return figure([trace], _("Weight in PC1"), **named_rows(len(winners)))


def coefficients(winner: dict[str, Any]) -> Figure:
    terms = winner["coefficients"]
    trace = bars([value for _name, value in terms], [safe(term(name)) for name, _value in terms], orientation="h")
    return figure([trace], _("Coefficient"), **named_rows(len(terms)))


def performances(variants: list[dict[str, Any]], scored_year: int) -> Figure:
    """Figure 3."""
    traces = []
    for i, (column, year) in enumerate((("criteria_mp", variants[0]["criteria_year"]), ("scored_mp", scored_year))):
        if points := [(v["method"], row) for v in variants for row in v["departments"] if row[column] is not None]:
            traces.append(
                {
                    "type": "box",
                    "orientation": "h",
                    "x": [row[column] for _method, row in points],
                    "marker": {"color": COLOURS[i]},
                }
                | {
                    "y": [f"{Method(method).label} {year}" for method, _row in points],
                    "showlegend": False,
                    "name": str(year),
                }
                | {"text": [safe(row["name"]) for _method, row in points]}
            )
    axis = {"type": "category", "categoryorder": "category descending"}
    return figure(traces, _("Matching performance (MP)"), yaxis=axis, xaxis={"rangemode": "tozero"}, height=380)


def trends(variant: dict[str, Any], scored_year: int) -> Figure:
    """Figure 5: each department's MP in both years, labelled with its trend."""
    rows, traces = variant["departments"], []
    for i, (prefix, year) in enumerate((("criteria", variant["criteria_year"]), ("scored", scored_year))):
        if known := [row for row in rows if row[f"{prefix}_mp"] is not None]:
            values, labels = (
                [row[f"{prefix}_mp"] for row in known],
                [str(TRENDS[row[f"{prefix}_trend"]]) for row in known],
            )
            traces.append(
                bars(
                    values,
                    [safe(row["name"]) for row in known],
                    str(year),
                    i,
                    orientation="h",
                    text=labels,
                    textposition="outside",
                    cliponaxis=False,
                )
            )
    layout: dict[str, Any] = named_rows(len(rows)) | {
        "height": 120 + 20 * len(rows) * len(traces),
        "margin": {"l": 10, "r": 70, "t": 10, "b": 10},
    }
    return figure(traces, _("Matching performance (MP)"), showlegend=True, **layout)
