"""The forecast at each depth of a department's loaded list."""

from msgspec import Struct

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
