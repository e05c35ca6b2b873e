"""The office's dashboard for a year, and the rivals of the university or of one department."""

from typing import Any

import pandas as pd
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from admissions.accounts import audit
from admissions.models import Decision, Year
from admissions.reports import rivals, seats, tables
from admissions.runs.control import is_stale
from admissions.runs.scope import visible_run
from admissions.web.base import (
    NOT_MERIT,
    Request,
    department_page,
    download,
    for_everyone,
    for_office,
    page_of,
    scope_of,
)
from admissions.web.charts import paper
from admissions.web.charts import seats as charts

BASES = {
    "decisions": gettext_lazy("Decisions"),
    "plan": gettext_lazy("Newest plan"),
    "assumed": gettext_lazy("No list yet"),
}
TITLES = {"seats": gettext_lazy("Seats"), "calls": gettext_lazy("Call list"), "results": gettext_lazy("Results")}


@for_office
def overview(request: Request, year: int, part: str, extension: str = "") -> HttpResponse:
    get_object_or_404(Year, year=year)
    if (run := visible_run(request.user, year)) is None:
        messages.info(request, _("The forecast appears once this year has been ranked."))
        return redirect("year", year)
    rows = seats.overview(run, part)
    if part == "seats":
        rows = [row | {"basis": str(BASES[row["basis"]])} for row in rows]
    audit.record(request.user.email, audit.Action.DOWNLOADED if extension else audit.Action.VIEWED, part, year=year)
    if extension:
        return download(f"{TITLES[part]} {year}", extension, {str(TITLES[part]): _sheet(rows)}, str(NOT_MERIT))
    context: dict[str, Any] = {
        "year": year,
        "tab": part,
        "run": run,
        "stale": is_stale(run),
        "rows": rows,
        "not_merit": NOT_MERIT,
    }
    if part == "seats":
        context |= {
            "total": seats.totals(rows, "quota", "seats", "shortfall"),
            "at_risk": sum(row["risk"] > 0.05 for row in rows),
        }
    elif part == "calls":
        context["page"] = page_of(request, rows, 100)
    elif rows:
        levels = {
            label: [sum(counts) for counts in zip(*(row[name] for row in rows), strict=True)]
            for label, name in ((_("Accepted"), "accepted_by_level"), (_("Enrolled"), "enrolled_by_level"))
        }
        context |= {
            "total": seats.totals(rows, "quota", "expected", "came"),
            "inside": sum(row["low"] <= row["came"] <= row["high"] for row in rows),
            "against_fact": charts.against_fact(rows),
            "levels": paper.by_level(levels),
        }
    return render(request, f"overview/{part}.html", context)


def _sheet(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows).drop(columns=["id", "applicant_id"], errors="ignore")
    for name in {"accepted_by_level", "enrolled_by_level"} & set(table):
        table[name] = table[name].map(lambda counts: " / ".join(map(str, counts)))
    return table.replace({"decision": {name: str(label) for name, label in Decision.choices}})


def _rivals(request: Request, year: int, department: int | None, extension: str) -> HttpResponse | dict[str, Any]:
    """The download, or else what the page needs."""
    found = rivals.report(year, department)
    if extension:
        if found is None:
            raise Http404
        audit.record(request.user.email, audit.Action.DOWNLOADED, "rivals", year=year, department_id=department)
        return download(f"{_('Rivals')} {year}", extension, {_("Rivals"): found["rivals"], _("Years"): found["years"]})
    if found is None:
        return {"tab": "rivals"}
    table = found["rivals"]
    return found | {
        "tab": "rivals",
        "year": year,
        "rivals": tables.records(table.head(30)),
        "contested": bool((table["won"] + table["lost"]).any()),
        "shared": charts.shared(table),
        "wins": charts.wins(table),
        "losses": charts.losses(table),
        "share_trend": charts.over_years(found["years"], "share", _("Share of our applicants")),
        "win_trend": charts.wins_over_years(found["years"]),
    }


@for_office
def university_rivals(request: Request, year: int, extension: str = "") -> HttpResponse:
    found = _rivals(request, get_object_or_404(Year, year=year).year, None, extension)
    return render(request, "overview/rivals.html", found | {"year": year}) if isinstance(found, dict) else found


@for_everyone
def department_rivals(request: Request, department_id: int, year: int, extension: str = "") -> HttpResponse:
    scope = scope_of(request, department_id, year)
    found = _rivals(request, year, scope.department.id, extension)
    return department_page(request, "department/rivals.html", scope, **found) if isinstance(found, dict) else found
