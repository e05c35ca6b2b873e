"""Charts of the year's report."""

from django.utils.translation import gettext as _
from plotly.graph_objects import Figure

from admissions.core.calendar import local_year
from admissions.reports.annual.units import UnitReport
from admissions.web.charts import style
from admissions.web.formatting import fixed, percent
from admissions.web.tables.annual import FUNNEL


def funnel(report: UnitReport) -> Figure:
    counts = [getattr(report.now.figures, step) for step in FUNNEL]
    labels = [
        f"{label} {_('Unknown') if count is None else fixed(count)}"
        for label, count in zip(FUNNEL.values(), counts, strict=True)
    ]
    return style.named_rows(labels, [style.row_bars(counts)], style.x_axis(rangemode="tozero"))


def filled_share(report: UnitReport) -> Figure | None:
    shares = [each.figures.filled_share for each in report.years]
    if all(share is None for share in shares):
        return None
    years = [str(local_year(each.year)) for each in report.years]
    texts = [_("Unknown") if share is None else percent(share, 1) for share in shares]
    trace = style.bars(years, shares, text=texts, textposition="outside", cliponaxis=False)
    return style.figure([trace], style.x_axis(_("Year"), type="category"), style.share_y_axis(range=[0, 1.1]))
