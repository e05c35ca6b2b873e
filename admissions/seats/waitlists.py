"""How deep the wait lists will go: by the run's simulation of the country or, without one, ours from their own forecasts."""

from bisect import bisect_left

from django.utils.translation import gettext as _
from msgspec import Struct

from admissions.core.errors import Refused
from admissions.models import Run, Simulation
from admissions.models.countries import Waitlist
from admissions.runs.known import known_of
from admissions.seats.dashboard import DECIMALS, remembered_report
from admissions.seats.depths import depths_reached
from admissions.seats.intake import Intake
from admissions.seats.outlook import ExpectedList, expected_lists
from admissions.storage.slow_work import before_slow_work
from modeling.pieces import unpack
from modeling.seats.forecast import INTERVAL
from modeling.seats.market.season import Season
from modeling.seats.market.waitlists import with_another_quota

LARGEST_QUOTA = 10_000
LEAST_CHANGE = 0.1  # seats


class QuotaEffect(Struct, frozen=True):
    """One of our departments, as things stand and with the other quota. `expected` is seats filled."""

    department_id: int | None
    department: str
    quota: int
    new_quota: int
    expected: float
    new_expected: float
    reached: int
    new_reached: int
    chance_full: float
    new_chance_full: float


def simulated_waitlists(run: Run) -> list[Waitlist]:
    """Of the whole country; empty unless the run had its lists and quotas."""
    stored = Simulation.objects.filter(run=run).values_list("waitlists", flat=True).first()
    return sorted(filter(None, stored.rows), key=lambda row: (row.institution, row.department)) if stored else []


def waitlists_of(run: Run, with_rivals: bool = False) -> list[Waitlist]:
    if simulated := simulated_waitlists(run):
        return [row for row in simulated if row.ours or with_rivals]
    return remembered_report(run.year, run, Waitlist, _work_out_our_own)


def _work_out_our_own(year: int, intakes: list[Intake]) -> list[Waitlist]:
    lists = [
        each for each in expected_lists(year, intakes, known_of(year)) if not each.intake.pool and each.forecast.quota
    ]
    depths = depths_reached([each.intake.department for each in lists], year - 1)
    rows = [_waitlist(each, depths.get((each.intake.department.id, ""))) for each in lists]
    return sorted(rows, key=lambda row: row.department)


def _waitlist(expected: ExpectedList, last_year: int | None) -> Waitlist:
    """A list that does not fill is called to its end."""
    forecast, department, offers = expected.forecast, expected.intake.department, len(expected.offers)
    length = expected.intake.expected_length if expected.basis == "assumed" else offers

    def depth(chance: float) -> int:
        share_called = min(bisect_left(forecast.chance_full, chance), offers) / max(offers, 1)
        return max(round(share_called * length) - forecast.quota, 0)

    outlook = forecast.outlook(offers)
    return Waitlist(
        institution=department.institution.name,
        department=department.name,
        quota=forecast.quota,
        reached=depth(0.5),
        low=depth(INTERVAL[0]),
        high=depth(INTERVAL[1]),
        expected=round(outlook.seats, DECIMALS),
        chance_full=round(outlook.chance_full, DECIMALS),
        last_year=last_year,
        department_id=department.id,
        ours=True,
    )


def effects_of_quota(run: Run, department_id: int, quota: int) -> list[QuotaEffect]:
    """On that department, and then on those others of ours that it moves."""
    stored = Simulation.objects.filter(run=run).first()
    ours = {index: row for index, row in enumerate(stored.waitlists.rows) if row and row.ours} if stored else {}
    asked = next((index for index, row in ours.items() if row.department_id == department_id), None)
    if stored is None or asked is None:
        raise Refused(_("This needs a run with the whole country's lists and quotas, that department's among them."))
    before_slow_work()
    before, after = with_another_quota(Season.from_arrays(unpack(bytes(stored.season))), asked, quota)
    change = (after - before).to_dict("index")
    effects = [
        _effect(row, quota if index == asked else row.quota, change[index])
        for index, row in ours.items()
        if index == asked or abs(change[index]["expected"]) >= LEAST_CHANGE
    ]
    return sorted(
        effects, key=lambda each: (each.department_id != department_id, -abs(each.new_expected - each.expected))
    )


def _effect(row: Waitlist, quota: int, change: dict[str, float]) -> QuotaEffect:
    """Fewer seasons are played for this than in the run, so only their `change` is taken."""
    return QuotaEffect(
        department_id=row.department_id,
        department=row.department,
        quota=row.quota,
        new_quota=quota,
        expected=row.expected,
        new_expected=round(min(max(row.expected + change["expected"], 0), quota), DECIMALS),
        reached=row.reached,
        new_reached=max(row.reached + int(change["reached"]), 0),
        chance_full=row.chance_full,
        new_chance_full=round(min(max(row.chance_full + change["chance_full"], 0), 1), DECIMALS),
    )
