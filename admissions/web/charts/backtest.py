"""How forecasts compared with what happened."""

from collections.abc import Mapping, Sequence

import pandas as pd
from django.utils.translation import gettext as _
from plotly.graph_objects import Figure, bar

from admissions.core.calendar import local_year
from admissions.reports.trust import Trust
from admissions.web.charts import style
from admissions.web.formatting import NOTHING
from admissions.web.wording import method_label
from modeling.paper.matching import LEVELS
from modeling.results import LevelCounts, LocationMeasures, Measures
from modeling.rivals import win_rate_interval

FEWEST_IN_BIN = 5
MOST_LOCATIONS = 30


def by_level(series: Mapping[str, LevelCounts]) -> Figure:
    """The paper's Figure 2, with a series for each label."""
    traces = [
        style.bars(LEVELS, counts, label, index, text=counts, textposition="outside", cliponaxis=False)
        for index, (label, counts) in enumerate(series.items())
    ]
    levels = style.x_axis(_("Matching level"), type="category")
    return style.figure(traces, levels, style.y_axis(_("Applicants")), legend=True)


def enrolled_by_level(by_year: Mapping[int, LevelCounts]) -> Figure:
    return by_level(
        {_("Enrolled in %(year)s") % {"year": local_year(year)}: counts for year, counts in by_year.items()}
    )


def came_by_level(trust: Trust) -> Figure:
    """The very figures of the sentence on trust, for all five levels, each with its 90% interval."""
    came, offered = pd.Series(trust.came), pd.Series(trust.offered)
    shares, (lows, highs) = (came / offered).fillna(0), win_rate_interval(came, offered - came)
    spans = bar.ErrorY(
        array=(highs - shares).fillna(0).tolist(),
        arrayminus=(shares - lows).fillna(0).tolist(),
        symmetric=False,
        color=style.GREY,
    )
    labels = [
        f"<b>{level}</b><br>{f'{took / had:.0%}' if had else NOTHING}<br>{took}/{had}"
        for level, took, had in zip(LEVELS, trust.came, trust.offered, strict=True)
    ]
    levels = style.x_axis(_("Matching level"), tickvals=LEVELS, ticktext=labels, tickangle=0)
    trace = style.bars(LEVELS, shares, error_y=spans, hoverinfo="skip")
    return style.figure([trace], levels, style.share_y_axis(_("Share of the offered who came"), range=[0, 1.02]))


def calibration(by_method: Mapping[str, Measures]) -> Figure:
    """Bins with only a few applicants are left out: they would be mostly noise."""
    traces = [style.diagonal()]
    for index, (method, measures) in enumerate(by_method.items()):
        bins = [each for each in measures.calibration if each.offers >= FEWEST_IN_BIN]
        forecast, observed = [each.forecast for each in bins], [each.observed for each in bins]
        sizes = [f"n = {each.offers}" for each in bins]
        traces.append(style.line(forecast, observed, method_label(method), index, mode="lines+markers", text=sizes))
    x, y = style.share_x_axis(_("Forecast")), style.share_y_axis(_("Share who enrolled"))
    return style.figure(traces, x, y, height=380)


def by_location(locations: Sequence[LocationMeasures]) -> Figure:
    largest = sorted(locations, key=lambda place: -place.offers)[:MOST_LOCATIONS]
    names = [f"{place.location} ({place.offers})" for place in largest]
    traces = [
        style.row_bars([place.forecast for place in largest], _("Forecast"), style=0),
        style.row_bars([place.observed for place in largest], _("Share who enrolled"), style=1),
    ]
    return style.named_rows(names, traces, style.share_x_axis(), thickness=22)
