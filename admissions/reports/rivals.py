"""Rivals of one department (departments, our own included) or of the university (schools), year by year."""

from typing import Any

import numpy as np
import pandas as pd

from admissions.catalogue.links import current_schools
from admissions.models import Site, Year
from admissions.reports.explanations import rival_names
from admissions.reports.memo import remembered
from admissions.runs.market import load_market
from modeling.rivals import COUNTS, head_to_head, wilson

UNIVERSITY = "university"
TREND = 5


def _count(year: int) -> dict[str, Any]:
    """For each side: its applicants, those who declined its offer, and a row of COUNTS for each rival."""
    market = load_market(year, year)
    choices = market.choices[["applicant", "department", "offered", "enrolled"]].assign(ours=market.trait("ours"))
    schools = {school.key: school.id for school in current_schools().values()}
    choices["school"] = market.departments["institution"].map(schools).to_numpy()[market.department_rows]
    by_school = choices.groupby(["applicant", "school"], as_index=False)[["offered", "enrolled", "ours"]].max()
    parts = {}
    for rows, unit in ((choices, "department"), (by_school, "school")):
        ours = rows[rows["ours"]].rename(columns={unit: "side"})[["applicant", "side", "offered", "enrolled"]]
        table = head_to_head(ours, rows.rename(columns={unit: "rival"})[["applicant", "rival", "offered", "enrolled"]])
        against = dict(list(table.groupby("side")))
        for side, mine in ours.groupby("side"):
            parts[str(side) if unit == "department" else UNIVERSITY] = {
                "applicants": len(mine),
                "declined": int(((mine["offered"] == 1) & (mine["enrolled"] == 0)).sum()),
                "rivals": against[side][["rival", *COUNTS]].to_numpy().tolist() if side in against else [],
            }
    return parts


def counts(year: Year, side: str) -> dict[str, Any] | None:
    return remembered(
        f"rivals {year.year}", (year.revision, Site.get().catalogue_revision), lambda: _count(year.year), side
    )


def report(last_year: int, department: int | None = None) -> dict[str, Any] | None:
    """`rivals` has those of `last_year`, with wins and losses over all years up to it; `years` follows the largest."""
    side = UNIVERSITY if department is None else str(department)
    years = {
        year.year: found
        for year in Year.objects.filter(year__lte=last_year).order_by("year")
        if (found := counts(year, side))
    }
    rows = pd.DataFrame(
        [[year, *row] for year, found in years.items() for row in found["rivals"]], columns=["year", "id", *COUNTS]
    )
    if last_year not in years or rows.empty:
        return None
    table = rows.groupby("id")[["won", "lost"]].sum()
    table["shared"] = rows[rows["year"] == last_year].set_index("id")["shared"].reindex(table.index, fill_value=0)
    table = table[table.any(axis=1)].reset_index().sort_values(["shared", "lost"], ascending=False, kind="stable")
    names = (
        rival_names(set(table["id"]))
        if department
        else {number: school.name for number, school in current_schools().items()}
    )
    contests = (table["won"] + table["lost"]).to_numpy()
    low, high = (np.where(contests, bound, np.nan) for bound in wilson(table["won"].to_numpy(), contests))
    table = table.assign(
        rival=table["id"].map(names),
        share=table["shared"] / years[last_year]["applicants"],
        win_rate=table["won"] / contests,
        low=low,
        high=high,
    )
    trend = table[["id", "rival"]].head(TREND).merge(rows)
    trend["share"] = trend["shared"] / trend["year"].map({year: found["applicants"] for year, found in years.items()})
    trend["win_rate"] = trend["won"] / (trend["won"] + trend["lost"])
    return {
        "first_year": min(years),
        "unplaced": max(sum(found["declined"] for found in years.values()) - int(table["lost"].sum()), 0),
        "rivals": table[["rival", "shared", "share", "won", "lost", "win_rate", "low", "high"]].round(4),
        "years": trend[["rival", "year", "shared", "share", "won", "lost", "win_rate"]].round(4),
    }
