"""Each department's risk of a shortfall."""

from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd
from msgspec import Struct

from admissions.models import Plan, Run
from admissions.seats.dashboard import DECIMALS, DepartmentRow, remembered_report
from admissions.seats.drafts import Draft, drafts_of
from admissions.seats.intake import Intake
from modeling.seats.forecast import Forecast

RISK_WORTH_A_WARNING = 0.05
# What a department's list is taken from: its loaded decisions, its newest plan, or typical applicants assumed.
Basis = Literal["decisions", "plan", "assumed"]


class DepartmentOutlook(DepartmentRow, frozen=True):
    """The `seats` that a list of so many `offers` is expected to fill, with a 90% interval and the `risk` of a shortfall."""

    basis: Basis
    quota: int
    offers: int
    seats: float
    low: int
    high: int
    risk: float
    shortfall: float


class OutlookTotal(Struct, frozen=True):
    """All departments together."""

    quota: int
    seats: float
    shortfall: float


@dataclass(frozen=True)
class ExpectedList:
    """The list that a department will probably call down. `offers` are APPLICATIONS with their chance to be `reached`."""

    intake: Intake
    basis: Basis
    offers: pd.DataFrame
    forecast: Forecast

    def summary(self) -> DepartmentOutlook:
        outlook = self.forecast.outlook(len(self.offers))
        return DepartmentOutlook(
            department_id=self.intake.department.id,
            department_name=self.intake.department.name,
            basis=self.basis,
            quota=self.forecast.quota,
            offers=len(self.offers),
            seats=round(outlook.seats, DECIMALS),
            low=outlook.low,
            high=outlook.high,
            risk=round(1 - outlook.chance_full, DECIMALS),
            shortfall=round(self.forecast.quota - outlook.seats, DECIMALS),
        )


def outlook_of(run: Run) -> list[DepartmentOutlook]:
    """Worst first."""
    return remembered_report(run, DepartmentOutlook, _work_out_outlook)


def _work_out_outlook(run: Run, intakes: list[Intake]) -> list[DepartmentOutlook]:
    return [expected.summary() for expected in expected_lists(run.year, intakes)]


def outlook_total(departments: list[DepartmentOutlook]) -> OutlookTotal:
    return OutlookTotal(
        quota=sum(department.quota for department in departments),
        seats=sum(department.seats for department in departments),
        shortfall=sum(department.shortfall for department in departments),
    )


def expected_lists(year: int, intakes: list[Intake]) -> list[ExpectedList]:
    """Every department's list, those most at risk first."""
    newest_plans = {plan.department_id: plan for plan in Plan.objects.filter(year=year).order_by("saved_at")}
    drafts = {plan.department_id: draft for plan, draft in drafts_of(newest_plans.values()).items()}
    lists = _one_seat_each([_list_on_its_own(intake, drafts.get(intake.department.id)) for intake in intakes])

    def badness(expected: ExpectedList) -> tuple[float, float]:
        summary = expected.summary()
        return summary.risk, summary.shortfall

    return sorted(lists, key=badness, reverse=True)


def _list_on_its_own(intake: Intake, newest_plan: Draft | None) -> ExpectedList:
    basis: Basis
    if intake.has_decided:
        basis, offers = "decisions", intake.decided_offers()
    elif newest_plan:
        draft = intake.still_applying(newest_plan)
        basis, offers = "plan", intake.drafted_offers(draft)[: draft.list_end]
    else:
        basis, offers = "assumed", intake.assumed_offers()
    forecast = intake.forecast(offers)
    return ExpectedList(intake, basis, offers.assign(reached=forecast.chance_reached), forecast)


def _one_seat_each(lists: list[ExpectedList]) -> list[ExpectedList]:
    """An applicant takes one seat at most, so where our departments count on more together, each counts on less."""
    if not lists:
        return []
    everybody = pd.concat(expected.offers for expected in lists)
    seats_counted_on = (everybody["probability"] * everybody["reached"]).groupby(everybody["applicant_id"]).sum()

    def scaled_down(expected: ExpectedList) -> ExpectedList:
        claims = expected.offers["applicant_id"].map(seats_counted_on)
        if not (claims > 1).any():
            return expected
        offers = expected.offers.assign(probability=expected.offers["probability"] / claims.clip(lower=1))
        return replace(expected, offers=offers, forecast=expected.intake.forecast(offers))

    return [scaled_down(expected) for expected in lists]
