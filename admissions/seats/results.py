"""What became of each list, beside what was said about it. It needs no run."""

from collections import defaultdict
from datetime import datetime

import pandas as pd
from django.db.models import Count, Q
from msgspec import Struct, field

from admissions.models import Choice, Decision, Run, Statement
from admissions.models.statements import Basis
from admissions.runs.known import known_of
from admissions.seats.dashboard import DepartmentRow, remembered_report
from admissions.seats.intake import Intake
from admissions.seats.outlook import placed_from
from modeling.paper.matching import enrolled_by_level, matching_performance
from modeling.results import LevelCounts

ListKey = tuple[int, str]  # a department's id and a pool's name


class DatedForecast(Struct, frozen=True):
    """The seats that were `expected` to fill when a run was published or the list approved, with their 90% interval."""

    made_at: datetime
    basis: Basis
    expected: float
    low: int
    high: int


class DepartmentResult(DepartmentRow, frozen=True):
    """How many were placed (`came`), and how many of those `gave_up` or `registered`. What is not wholly known is null.

    `expected`, `low` and `high` are those of the last of the `forecasts`. The accepted and the placed are counted at
    each matching level, from 1 to 5, but for the `unscored` among the placed.
    """

    quota: int | None
    offers: int | None
    placed: int | None = field(name="came")
    empty: int | None
    gave_up: int | None
    registered: int | None
    forecasts: tuple[DatedForecast, ...]
    expected: float | None
    low: int | None
    high: int | None
    accepted_by_level: LevelCounts
    enrolled_by_level: LevelCounts
    accepted_mp: float | None
    enrolled_mp: float | None
    unscored: int

    @property
    def first_expected(self) -> float | None:
        return self.forecasts[0].expected if self.forecasts else None


class StatementResult(Struct, frozen=True):
    """One dated forecast against the fact, over the `departments` that have both."""

    made_at: datetime
    departments: int
    expected: float
    placed: int
    inside_range: int


class ResultsTotal(Struct, frozen=True):
    """The departments whose number placed is known. Those `left_out` are the others."""

    quota: int
    placed: int
    empty: int
    left_out: int
    unscored: int
    statements: tuple[StatementResult, ...]
    accepted_by_level: LevelCounts
    enrolled_by_level: LevelCounts


class _AfterPlacement(Struct, frozen=True):
    """Among one list's placed. `answered` gave up, or are known to have registered or not."""

    gave_up: int = 0
    notes_on_giving_up: int = 0
    registered: int = 0
    answered: int = 0


def results_of(year: int, run: Run | None) -> list[DepartmentResult]:
    """Of every list with applicants or a quota, those with most empty seats first. The run gives the matching levels."""
    return remembered_report(year, run, DepartmentResult, _work_out_results)


def results_total(results: list[DepartmentResult]) -> ResultsTotal:
    counted = [result for result in results if result.placed is not None]
    said: dict[datetime, list[tuple[DatedForecast, int]]] = defaultdict(list)
    for result in counted:
        # Each department's list is approved at a time of its own, so those forecasts add up to nothing.
        for forecast in (each for each in result.forecasts if each.basis != "approved"):
            said[forecast.made_at].append((forecast, result.placed or 0))
    statements = tuple(
        StatementResult(
            made_at,
            departments=len(pairs),
            expected=sum(forecast.expected for forecast, _placed in pairs),
            placed=sum(placed for _forecast, placed in pairs),
            inside_range=sum(forecast.low <= placed <= forecast.high for forecast, placed in pairs),
        )
        for made_at, pairs in sorted(said.items())
    )
    levelled = [result for result in counted if result.enrolled_by_level]
    return ResultsTotal(
        quota=sum(result.quota or 0 for result in counted),
        placed=sum(result.placed or 0 for result in counted),
        empty=sum(result.empty or 0 for result in counted),
        left_out=len(results) - len(counted),
        unscored=sum(result.unscored for result in counted),
        statements=statements,
        accepted_by_level=tuple(map(sum, zip(*(result.accepted_by_level for result in levelled), strict=True))),
        enrolled_by_level=tuple(map(sum, zip(*(result.enrolled_by_level for result in levelled), strict=True))),
    )


def _work_out_results(year: int, intakes: list[Intake]) -> list[DepartmentResult]:
    known, forecasts, afterwards = known_of(year), _forecasts_by_list(year), _after_placement(year)
    # Offices list only those who gave up, so one file answers for every department. A mark by hand does not.
    ours = Choice.objects.filter(year=year, department__institution__ours=True)
    has_file_of_giving_up = ours.filter(gave_up__isnull=False).exclude(corrected__contains="gave_up").exists()

    results = []
    for intake in intakes:
        key = intake.department.id, intake.pool
        placed, after, said = placed_from(intake, known), afterwards.get(key, _AfterPlacement()), forecasts[key]
        quota = intake.quota.quota if intake.quota else None
        known_list = known.by_list.get(key)
        knows_giving_up = has_file_of_giving_up or after.notes_on_giving_up or after.gave_up
        accepted, enrolled = _by_level(intake) if placed is not None else ((), ())
        results.append(
            DepartmentResult(
                department_id=intake.department.id,
                department_name=intake.department.name,
                pool=intake.pool,
                quota=quota,
                offers=known_list.offers if known_list and not known_list.gap else None,
                placed=placed,
                empty=None if placed is None or quota is None else max(quota - placed, 0),
                gave_up=after.gave_up if placed is not None and knows_giving_up else None,
                registered=after.registered if placed and after.answered >= placed else None,
                forecasts=tuple(said),
                expected=said[-1].expected if said else None,
                low=said[-1].low if said else None,
                high=said[-1].high if said else None,
                accepted_by_level=accepted,
                enrolled_by_level=enrolled,
                accepted_mp=matching_performance(accepted) if accepted else None,
                enrolled_mp=matching_performance(enrolled) if enrolled else None,
                unscored=(placed or 0) - sum(enrolled),
            )
        )
    return sorted(results, key=lambda result: (-(result.empty or 0), result.department_name, result.pool))


def _forecasts_by_list(year: int) -> dict[ListKey, list[DatedForecast]]:
    forecasts = defaultdict(list)
    for statement in Statement.objects.filter(year=year).order_by("id"):
        for said in statement.forecasts.lists:
            dated = DatedForecast(statement.made_at, said.basis, said.seats, said.low, said.high)
            forecasts[said.department_id, said.pool].append(dated)
    return forecasts


def _after_placement(year: int) -> dict[ListKey, _AfterPlacement]:
    """Somebody who was placed and is noted as withdrawn has given the seat up."""
    is_placed = Q(enrolled=True) | (Q(enrolled=None) & (Q(gave_up=True) | Q(registered=True)))
    gave_up = Q(gave_up=True) | Q(decision=Decision.WITHDRAWN)
    counts = (
        Choice.objects.filter(is_placed, year=year, department__institution__ours=True)
        .values_list("department", "pool")
        .annotate(
            giving_up=Count("id", filter=gave_up),
            notes=Count("gave_up"),
            registering=Count("id", filter=Q(registered=True)),
            answered=Count("id", filter=gave_up | Q(registered__isnull=False)),
        )
    )
    return {(department_id, pool): _AfterPlacement(*tallies) for department_id, pool, *tallies in counts}


def _by_level(intake: Intake) -> tuple[LevelCounts, LevelCounts]:
    """The accepted and the placed at each level; nothing if nobody was scored."""
    scored: pd.DataFrame = intake.candidates[intake.candidates["level"].notna()]
    if scored.empty:
        return (), ()
    levels = scored["level"].to_numpy(int)
    accepted = enrolled_by_level(levels, (scored["decision"] == Decision.ACCEPTED).to_numpy())
    return tuple(accepted), tuple(enrolled_by_level(levels, scored["enrolled"].to_numpy()))
