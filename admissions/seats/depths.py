"""How deep a list went, and the forecast at each depth of a department's loaded list."""

from collections.abc import Sequence

from django.db.models import Count, Max, Q
from msgspec import Struct

from admissions.catalogue.names import key, school_key
from admissions.models import Choice, Country, Decision, Department, Quota
from admissions.runs.known import known_of
from admissions.seats.intake import Intake
from modeling.seats.forecast import forecast

DECIMALS = 6


class Depth(Struct, frozen=True):
    """Of the first `offers`, how many would enrol, with a 90% interval; not capped at the quota."""

    offers: int
    expected: float
    low: int
    high: int
    chance_full: float
    quota: int


def forecast_by_depth(intake: Intake) -> list[Depth]:
    """Empty until the department has accepted or wait-listed somebody."""
    if not intake.is_scored:
        return []
    result = forecast(intake.decided_offers["probability"].to_numpy(), intake.seats(), intake.swing)
    expected, chance_full = result.expected.round(DECIMALS).tolist(), result.chance_full.round(DECIMALS).tolist()
    low, high = result.low.tolist(), result.high.tolist()
    return [
        Depth(offers, expected[offers], low[offers], high[offers], chance_full[offers], result.quota)
        for offers in range(1, len(expected))
    ]


def depths_reached(departments: Sequence[Department], year: int) -> dict[tuple[int, str], int]:
    """By department id and pool: as the office gave it, else the last of those placed if all are known, else the public one."""
    depths = {}
    if departments and (public := Country.record_of(year).departments):
        ours = departments[0].institution.key
        by_key = {key(each.name): each.last_reached for each in public if school_key(each.school) == ours}
        depths = {(each.id, ""): by_key.get(each.key) for each in departments}
    placed = Choice.objects.filter(department__in=departments, year=year, enrolled=True).values_list(
        "department", "pool"
    )
    is_waiting = Q(decision=Decision.WAITLISTED)
    without_place = Count("id", filter=Q(decision="") | (is_waiting & Q(position=None)))
    if lists := placed.annotate(last=Max("position", filter=is_waiting), without_place=without_place):
        known = known_of(year).by_list
        depths |= {
            (each, pool): last or 0 for each, pool, last, unplaced in lists if known[each, pool].placed and not unplaced
        }
    quotas = Quota.in_force().filter(department__in=departments, year=year).exclude(last_reached=None)
    depths |= {(quota.department_id, quota.pool): quota.last_reached for quota in quotas}
    return {which: depth for which, depth in depths.items() if depth is not None}
