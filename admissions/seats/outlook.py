"""Each list's risk of a shortfall or, after the outcome, the seats that it filled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from msgspec import Struct, structs

from admissions.models import Plan, Run
from admissions.models.plans import Order
from admissions.models.statements import Basis
from admissions.runs.known import KnownYear, known_of
from admissions.seats.cutting import CutList
from admissions.seats.dashboard import DECIMALS, DepartmentRow, remembered_report
from admissions.seats.intake import Intake
from admissions.seats.merit_lists import merit_list
from admissions.seats.orders import order_of_plan
from admissions.storage.plans import read_orders
from modeling.seats.forecast import Forecast

RISK_WORTH_A_WARNING = 0.05
APPLICATION = ["applicant_id", "department_id"]


class DepartmentOutlook(DepartmentRow, frozen=True):
    """The `seats` that a list of so many `offers` is expected to fill, with a 90% interval and the `risk` of a shortfall.

    What cannot be said is null. After the outcome there is no risk, and `seats` is the number placed.
    """

    basis: Basis
    quota: int
    quota_assumed: bool
    offers: int | None = None
    seats: float | None = None
    low: int | None = None
    high: int | None = None
    risk: float | None = None
    shortfall: float | None = None


class OutlookTotal(Struct, frozen=True):
    """The regular seats of all departments but those `left_out`, which have no number."""

    quota: int
    seats: float
    shortfall: float
    left_out: int


@dataclass(frozen=True)
class ExpectedList:
    """The list that a department will probably call down. `offers` are APPLICATIONS, in order.

    The `forecast` allows for our other lists that count on the same people. The offers' probabilities do not.
    """

    intake: Intake
    basis: Basis
    offers: pd.DataFrame
    forecast: Forecast

    @classmethod
    def of(cls, intake: Intake, basis: Basis, offers: pd.DataFrame, seats: int) -> ExpectedList:
        forecast = intake.forecast(offers["probability"].to_numpy(), seats, is_assumed=basis == "assumed")
        return cls(intake, basis, offers, forecast)

    @cached_property
    def summary(self) -> DepartmentOutlook:
        row = structs.replace(
            _without_numbers(self.intake, self.basis),
            quota=self.forecast.quota,
            offers=round(self.intake.expected_length) if self.basis == "assumed" else len(self.offers),
        )
        if row.quota_assumed and not row.quota:
            return row
        outlook = self.forecast.outlook(len(self.offers))
        return _with_seats(row, round(outlook.seats, DECIMALS), outlook.low, outlook.high, 1 - outlook.chance_full)


def outlook_of(run: Run) -> list[DepartmentOutlook]:
    """Of the regular lists and the extra quotas', worst first."""
    return remembered_report(run.year, run, DepartmentOutlook, _work_out_outlook)


def outlook_total(departments: list[DepartmentOutlook]) -> OutlookTotal:
    counted = [department for department in departments if department.seats is not None]
    return OutlookTotal(
        quota=sum(department.quota for department in counted),
        seats=sum(department.seats or 0 for department in counted),
        shortfall=sum(department.shortfall or 0 for department in counted),
        left_out=len(departments) - len(counted),
    )


def _work_out_outlook(year: int, intakes: list[Intake]) -> list[DepartmentOutlook]:
    known = known_of(year)
    expected = expected_lists(year, intakes, known)
    forecast = {(each.intake.department.id, each.intake.pool) for each in expected}
    rows = [each.summary for each in expected]
    rows += [_unforecast(intake, known) for intake in intakes if (intake.department.id, intake.pool) not in forecast]
    return sorted(rows, key=_badness, reverse=True)


def _badness(row: DepartmentOutlook) -> tuple[float, float]:
    return row.risk or 0, row.shortfall or 0


def _without_numbers(intake: Intake, basis: Basis) -> DepartmentOutlook:
    department = intake.department
    return DepartmentOutlook(department.id, department.name, intake.pool, basis, intake.seats(), not intake.quota)


def _with_seats(row: DepartmentOutlook, seats: float, low: int, high: int, risk: float | None) -> DepartmentOutlook:
    shortfall = round(max(row.quota - seats, 0), DECIMALS)
    risk = None if risk is None else round(risk, DECIMALS)
    return structs.replace(row, seats=seats, low=low, high=high, risk=risk, shortfall=shortfall)


def _unforecast(intake: Intake, known: KnownYear) -> DepartmentOutlook:
    if known.is_settled(intake.department.id, intake.pool):
        row, placed = _without_numbers(intake, "outcome"), placed_from(intake, known)
        return row if placed is None else _with_seats(row, placed, placed, placed, risk=None)
    if len(intake.candidates):
        return _without_numbers(intake, "unscored")
    row = _without_numbers(intake, "no_applicants")
    # The choice lists do not say who is in a pool, so an extra quota with nobody on record may yet have applicants.
    return row if intake.pool else _with_seats(row, 0, 0, 0, risk=float(row.quota > 0))


def placed_from(intake: Intake, known: KnownYear) -> int | None:
    """None unless it is sure to be the whole number."""
    if len(intake.candidates):
        return known.by_list[intake.department.id, intake.pool].placed
    return 0 if known.is_over and not intake.pool else None


def expected_lists(year: int, intakes: list[Intake], known: KnownYear) -> list[ExpectedList]:
    """The lists that can be forecast, those most at risk first."""
    newest_plans = {plan.department_id: plan for plan in Plan.current().filter(year=year).order_by("saved_at")}
    orders = read_orders(newest_plans.values())
    lists = [
        _list_on_its_own(intake, newest_plans.get(intake.department.id), orders)
        for intake in intakes
        if intake.is_scored and len(intake.candidates) and not known.is_settled(intake.department.id, intake.pool)
    ]
    return sorted(_one_seat_each(lists), key=lambda expected: _badness(expected.summary), reverse=True)


def _list_on_its_own(intake: Intake, newest_plan: Plan | None, own_orders: dict[int, Order]) -> ExpectedList:
    if intake.has_decided:
        return ExpectedList.of(intake, "decisions", intake.decided_offers, intake.seats())
    if newest_plan and (order := order_of_plan(newest_plan, own_orders, intake)):
        draft = newest_plan.draft
        planned = CutList(merit_list(intake, order), draft.cut_of(intake.pool), draft.certainty)
        if planned.merit.candidates:
            return ExpectedList.of(intake, "plan", intake.offers_in(order)[: planned.list_end], planned.seats)
    return ExpectedList.of(intake, "assumed", intake.assumed_offers(), intake.seats())


def all_offers(lists: Sequence[ExpectedList]) -> pd.DataFrame:
    """One list's after the other's, each with its chance to be `reached`."""
    offers = pd.concat([expected.offers for expected in lists], ignore_index=True)
    return offers.assign(reached=np.concatenate([expected.forecast.chance_reached for expected in lists]))


def _one_seat_each(lists: list[ExpectedList]) -> list[ExpectedList]:
    """An applicant takes one seat at most, so where our lists count on more together, each counts on less."""
    if not lists:
        return []
    everybody = all_offers(lists)
    everybody["counted_on"] = everybody["probability"] * everybody["reached"]
    # A probability allows for our other departments, but not for the same department's other list.
    by_application = everybody.groupby(APPLICATION)
    in_department = by_application["counted_on"].transform("sum") / by_application["probability"].transform("max")
    in_all = everybody.groupby("applicant_id")["counted_on"].transform("sum")
    excess = np.fmax(in_department, in_all).clip(lower=1).to_numpy()
    list_ends = np.cumsum([len(expected.offers) for expected in lists])

    def scaled_down(expected: ExpectedList, divisor: np.ndarray) -> ExpectedList:
        if not (divisor > 1).any():
            return expected
        chances, is_assumed = expected.offers["probability"].to_numpy() / divisor, expected.basis == "assumed"
        return replace(expected, forecast=expected.intake.forecast(chances, expected.forecast.quota, is_assumed))

    return list(map(scaled_down, lists, np.split(excess, list_ends[:-1]), strict=True))
