"""The office's view of a year: each department's risk of a shortfall, whom to phone, and forecast against fact."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Count, Max

from admissions.models import Decision, Plan, PlanEntry, Quota, Ranking, Run, Score, Year
from admissions.reports import tables
from admissions.reports.explanations import rival_names
from admissions.reports.exports import department_names
from admissions.reports.memo import remembered
from admissions.runs import rankings
from admissions.runs.market import load_market
from admissions.seats import offers
from admissions.storage import bulk
from modeling.paper.matching import enrolled_by_level, matching_performance
from modeling.seats.forecast import Forecast, forecast, list_order

PARTS = ("seats", "calls", "results")
EITHER_WAY = 0.25, 0.75
FORECAST = ["department", "offers", "expected", "low", "high", "chance_full"]


class Intakes:
    """The applications, quotas and forecasts of the departments of some rankings."""

    def __init__(self, run: Run, chosen: Iterable[Ranking]) -> None:
        self.run, self.rankings = run, {ranking.department_id: ranking for ranking in chosen}
        self.rows = dict(
            list(offers.applications(run.year, self.rankings, self.rankings.values()).groupby("department"))
        )
        self.quotas = {quota.department_id: quota for quota in Quota.objects.filter(year=run.year)}
        self.decided = {d: offers.decided_offers(rows, run, self.rankings[d]) for d, rows in self.rows.items()}

    def quota(self, department: int) -> int:
        """Without one on file, the number accepted."""
        stored = self.quotas.get(department)
        return stored.quota if stored else int((self.decided[department]["decision"] == Decision.ACCEPTED).sum())

    def forecast(self, department: int, listed: pd.DataFrame) -> Forecast:
        swing = offers.swing_of(self.run, self.rankings[department].method)
        return forecast(listed["probability"].to_numpy(), self.quota(department), swing)


def by_depth(run: Run, chosen: Iterable[Ranking]) -> pd.DataFrame:
    """A row for each depth of each loaded list."""
    intakes, found = Intakes(run, chosen), []
    for department, listed in intakes.decided.items():
        if len(listed):
            table = pd.DataFrame(intakes.forecast(department, listed)._asdict()).rename_axis("offers").reset_index()[1:]
            found.append(table.assign(department=department, quota=intakes.quota(department)))
    table = pd.concat(found) if found else pd.DataFrame(columns=[*FORECAST, "quota"])
    table["department"] = department_names(run.year, table["department"])
    return table[[*FORECAST, "quota"]].sort_values(["department", "offers"]).round(6)


def overview(run: Run, part: str) -> list[dict[str, Any]]:
    """One of PARTS."""
    plans = Plan.objects.filter(year=run.year).aggregate(Count("id"), Max("saved_at"))
    stamp = Year.objects.get(year=run.year).revision, list(plans.values())
    return list(remembered(f"overview {run.id}", stamp, lambda: _overview(run), part))


def _lists(intakes: Intakes) -> dict[int, tuple[str, pd.DataFrame]]:
    """Each department's list, and whether it is its decisions, its newest plan, or typical applicants assumed."""
    newest = {plan.department_id: plan for plan in Plan.objects.filter(year=intakes.run.year).order_by("saved_at")}
    entries = bulk.read(PlanEntry.objects.filter(plan__in=list(newest.values())).order_by("place"), "plan", "applicant")
    lists = {}
    for department, rows in intakes.rows.items():
        if len(intakes.decided[department]):
            lists[department] = "decisions", intakes.decided[department]
        elif plan := newest.get(department):
            ordered = entries[entries["plan"] == plan.id].merge(rows)[: plan.accepted + plan.waitlisted]
            lists[department] = "plan", offers.in_order(ordered, len(rows))
        else:
            quota = intakes.quotas.get(department)
            length = quota.quota + quota.waitlist if quota and quota.waitlist is not None else len(rows)
            lists[department] = (
                "assumed",
                offers.in_order(rows.iloc[list_order([], rows["probability"].to_numpy())[:length]], len(rows)),
            )
    return lists


def _overview(run: Run) -> dict[str, Any]:
    intakes = Intakes(run, rankings.of_run(run, Ranking.objects.all()).values())
    lists = _lists(intakes)
    if not lists:
        return {part: [] for part in PARTS}
    first = {department: intakes.forecast(department, listed) for department, (_, listed) in lists.items()}
    everybody = pd.concat(listed.assign(reached=first[d].reached) for d, (_, listed) in lists.items())
    # An applicant takes one seat at most, however many of our departments count on them.
    claims = (everybody["probability"] * everybody["reached"]).groupby(everybody["applicant"]).transform("sum")
    everybody = everybody.assign(probability=everybody["probability"] / claims.clip(lower=1), contested=claims > 1)
    groups, departments = dict(list(everybody.groupby("department"))), []
    for department, (basis, listed) in lists.items():
        contested = department in groups and groups[department]["contested"].any()
        result, quota = (
            intakes.forecast(department, groups[department]) if contested else first[department],
            intakes.quota(department),
        )
        departments.append(
            {
                "id": department,
                "department": intakes.rankings[department].department.name,
                "basis": basis,
                "quota": quota,
            }
            | {
                "offers": len(listed),
                "seats": result.filled[-1],
                "low": min(result.low[-1], quota),
                "high": min(result.high[-1], quota),
            }
            | {"risk": 1 - result.chance_full[-1], "shortfall": quota - result.filled[-1]}
        )
    table = pd.DataFrame(departments).round(4).sort_values(["risk", "shortfall"], ascending=False, kind="stable")
    return {"seats": tables.records(table), "calls": _calls(intakes, everybody, table), "results": _results(intakes)}


def _calls(intakes: Intakes, everybody: pd.DataFrame, departments: pd.DataFrame) -> list[dict[str, Any]]:
    """Those who have an offer or will probably get one and could go either way, the departments most at risk first."""
    likely = (everybody["decision"] == Decision.ACCEPTED) | (everybody["reached"] >= 0.5)
    calls = everybody[likely & everybody["probability"].between(*EITHER_WAY) & everybody["enrolled"].isna()]
    order = departments[departments["basis"] == "decisions"].rename(
        columns={"department": "department_name", "id": "department"}
    )
    calls = order[["department", "department_name"]].merge(
        calls.iloc[np.argsort((calls["probability"] - 0.5).abs(), kind="stable")]
    )
    details = Score.objects.filter(
        ranking__run=intakes.run, ranking__department__in=calls["department"].unique().tolist(), detail__isnull=False
    )
    rivals = {
        (department, applicant): next((place for place, _chance in elsewhere if place), None)
        for department, applicant, elsewhere in details.values_list(
            "ranking__department", "applicant", "detail__elsewhere"
        )
    }
    likeliest = [rivals.get(key) for key in zip(calls["department"], calls["applicant"], strict=True)]
    names = rival_names(set(likeliest)) | {None: ""}
    calls = calls.assign(
        id=calls["department"],
        department=calls["department_name"],
        applicant_id=calls["applicant"],
        applicant=calls["number"],
        rival=[names[r] for r in likeliest],
    )
    columns = ["id", "applicant_id", "department", "applicant", "name", "decision", "position", "probability", "rival"]
    return tables.records(calls[columns].astype({"position": "Int64"}).round(4))


def _results(intakes: Intakes) -> list[dict[str, Any]]:
    """The forecast at the depth that each list reached, and the matching levels of the accepted and of the enrolled."""
    if not any((listed["enrolled"] == 1).any() for listed in intakes.decided.values()):
        return []
    own = load_market(intakes.run.year, intakes.run.year).own()
    offered, found = (
        own[(own["offered"] == 1) & own["enrolled"].notna()].groupby("department")["applicant"].agg(set),
        [],
    )
    for department, listed in intakes.decided.items():
        if len(reached := listed[listed["applicant"].isin(offered.get(department, ()))]):
            result, scored = intakes.forecast(department, reached), listed[listed["level"].notna()]
            accepted, enrolled = (
                enrolled_by_level(scored["level"].to_numpy(int), chosen.to_numpy())
                for chosen in (scored["decision"] == Decision.ACCEPTED, scored["enrolled"] == 1)
            )
            found.append(
                {
                    "id": department,
                    "department": intakes.rankings[department].department.name,
                    "quota": intakes.quota(department),
                    "offers": len(reached),
                }
                | {
                    "expected": round(float(result.expected[-1]), 2),
                    "low": int(result.low[-1]),
                    "high": int(result.high[-1]),
                }
                | {"came": int(reached["enrolled"].sum()), "accepted_by_level": accepted, "enrolled_by_level": enrolled}
                | {"accepted_mp": matching_performance(accepted), "enrolled_mp": matching_performance(enrolled)}
            )
    return sorted(found, key=lambda row: (row["came"] - row["quota"], row["department"]))


def totals(rows: list[dict[str, Any]], *columns: str) -> dict[str, float]:
    return {column: sum(row[column] for row in rows) for column in columns}
