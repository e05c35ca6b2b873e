"""How deep a list went last year, and the forecast at each depth of a department's loaded list."""

from collections.abc import Sequence

from django.db.models import Max
from msgspec import Struct

from admissions.catalogue.names import key, school_key
from admissions.models import Choice, Country, Decision, Department, Quota
from admissions.runs.known import known_of
from admissions.seats.intake import Intake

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
    forecast = intake.forecast(intake.decided_offers(), intake.seats())
    expected, chance_full = forecast.expected.round(DECIMALS).tolist(), forecast.chance_full.round(DECIMALS).tolist()
    low, high = forecast.low.tolist(), forecast.high.tolist()
    return [
        Depth(offers, expected[offers], low[offers], high[offers], chance_full[offers], forecast.quota)
        for offers in range(1, len(expected))
    ]


def last_years_depths(departments: Sequence[Department], year: int) -> dict[tuple[int, str], int]:
    """By department id and pool: as the office gave it, else the last of those placed if all are known, else the public one."""
    depths = {}
    if departments and (public := Country.record_of(year - 1).departments):
        ours = departments[0].institution.key
        by_key = {key(each.name): each.last_reached for each in public if school_key(each.school) == ours}
        depths = {(each.id, ""): by_key.get(each.key) for each in departments}
    placed = Choice.objects.filter(
        department__in=departments, year=year - 1, enrolled=True, decision=Decision.WAITLISTED
    )
    if last_placed := placed.exclude(position=None).values_list("department", "pool").annotate(Max("position")):
        known = known_of(year - 1).by_list
        depths |= {(each, pool): depth for each, pool, depth in last_placed if known[each, pool].placed}
    quotas = Quota.in_force().filter(department__in=departments, year=year - 1).exclude(last_reached=None)
    depths |= {(quota.department_id, quota.pool): quota.last_reached for quota in quotas}
    return {which: depth for which, depth in depths.items() if depth is not None}
