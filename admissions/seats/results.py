"""Forecast against fact, once a year's outcomes are in."""

import pandas as pd
from msgspec import Struct

from admissions.models import Decision, Run
from admissions.runs.market import load_market
from admissions.seats.dashboard import DepartmentRow, remembered_report
from admissions.seats.intake import Intake
from modeling.market import settled_offers
from modeling.paper.matching import enrolled_by_level, matching_performance
from modeling.results import LevelCounts


class DepartmentResult(DepartmentRow, frozen=True):
    """Of the `offers` that the list really got to: how many were `expected`, with a 90% interval, and how many `came`.

    The accepted and the enrolled are counted at each matching level, from 1 to 5.
    """

    quota: int
    offers: int
    expected: float
    low: int
    high: int
    came: int
    accepted_by_level: LevelCounts
    enrolled_by_level: LevelCounts
    accepted_mp: float
    enrolled_mp: float

    @property
    def is_inside_range(self) -> bool:
        return self.low <= self.came <= self.high


class ResultsTotal(Struct, frozen=True):
    """All departments together."""

    quota: int
    expected: float
    came: int
    inside_range: int
    accepted_by_level: LevelCounts
    enrolled_by_level: LevelCounts


def results_of(run: Run) -> list[DepartmentResult]:
    """Those furthest below their quota first."""
    return remembered_report(run, DepartmentResult, _work_out_results)


def results_total(results: list[DepartmentResult]) -> ResultsTotal:
    return ResultsTotal(
        quota=sum(result.quota for result in results),
        expected=sum(result.expected for result in results),
        came=sum(result.came for result in results),
        inside_range=sum(result.is_inside_range for result in results),
        accepted_by_level=tuple(map(sum, zip(*(result.accepted_by_level for result in results), strict=True))),
        enrolled_by_level=tuple(map(sum, zip(*(result.enrolled_by_level for result in results), strict=True))),
    )


def _work_out_results(run: Run, intakes: list[Intake]) -> list[DepartmentResult]:
    if not any((intake.listed["enrolled"] == 1).any() for intake in intakes):
        return []
    own = load_market(run.year, first_year=run.year).own()
    settled = own[settled_offers(own["offered"], own["enrolled"])]
    offered_by_department = settled.groupby("department")["applicant"].agg(set)

    results = []
    for intake in intakes:
        offers = intake.decided_offers()
        made = offers[offers["applicant_id"].isin(offered_by_department.get(intake.department.id, ()))]
        if len(made):
            results.append(_department_result(intake, made))
    return sorted(results, key=lambda result: (result.came - result.quota, result.department_name))


def _department_result(intake: Intake, offers_made: pd.DataFrame) -> DepartmentResult:
    forecast = intake.forecast(offers_made)
    scored = intake.listed[intake.listed["level"].notna()]
    levels = scored["level"].to_numpy(int)
    accepted = enrolled_by_level(levels, (scored["decision"] == Decision.ACCEPTED).to_numpy())
    enrolled = enrolled_by_level(levels, scored["enrolled"].to_numpy())
    return DepartmentResult(
        department_id=intake.department.id,
        department_name=intake.department.name,
        quota=forecast.quota,
        offers=len(offers_made),
        expected=round(float(forecast.expected[-1]), 2),
        low=int(forecast.low[-1]),
        high=int(forecast.high[-1]),
        came=int(offers_made["enrolled"].sum()),
        accepted_by_level=tuple(accepted),
        enrolled_by_level=tuple(enrolled),
        accepted_mp=matching_performance(accepted),
        enrolled_mp=matching_performance(enrolled),
    )
