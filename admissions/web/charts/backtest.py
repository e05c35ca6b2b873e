"""How forecasts compared with what happened."""

from typing import Any

from django.utils.translation import gettext as _

from admissions.models import Method
from admissions.web.charts import SHARE, Figure, bars, diagonal, figure, line, named_rows, safe

FEWEST = 5


def calibration(results: dict[str, dict[str, Any]]) -> Figure:
    """Bins with only a few applicants are left out: they would be mostly noise."""
    traces = [diagonal()]
    for i, (method, result) in enumerate(results.items()):
        bins = [found for found in result["calibration"] if found[2] >= FEWEST]
        forecast, seen, sizes = ([found[k] for found in bins] for k in range(3))
        traces.append(
            line(forecast, seen, str(Method(method).label), i, markers=True, text=[f"n = {n}" for n in sizes])
        )
    return figure(traces, _("Forecast"), _("Share who enrolled"), xaxis=SHARE, yaxis=SHARE, height=380)


def by_location(result: dict[str, Any]) -> Figure:
    rows = sorted(result["locations"], key=lambda row: -row[1])[:30]
    names = [f"{safe(name)} ({count})" for name, count, *_rest in rows]
    series = [(_("Forecast"), 2), (_("Share who enrolled"), 3)]
    traces = [bars([row[k] for row in rows], names, label, i, orientation="h") for i, (label, k) in enumerate(series)]
    return figure(traces, xaxis=SHARE, **named_rows(len(rows)) | {"height": 110 + 36 * len(rows)})
