"""Intakes from the database."""

from collections.abc import Iterable

import pandas as pd
from scipy.special import logit

from admissions.models import Choice, Department, Quota, Ranking, Run, Score
from admissions.models.steps import TURNS_UP
from admissions.runs.rankings import rankings_to_show
from admissions.seats.intake import APPLICATIONS, CURVE, PREDICTIONS, Intake
from admissions.storage import bulk
from admissions.storage.slow_work import before_reading_a_year
from modeling.results import EVEN_PROPENSITY, Curve

OF_THE_CHOICE = [
    "department_id",
    "applicant_id",
    "turns_up",
    "total",
    "tie_breaks",
    "decision",
    "position",
    "pool",
    "enrolled",
]
LEAST_PROBABILITY = 1e-9  # keeps log-odds finite


def load_intake(department: Department, year: int, run: Run | None, ranking: Ranking | None) -> Intake:
    """The regular one."""
    return load_intakes_of(department, year, run, ranking)[0]


def load_intakes_of(department: Department, year: int, run: Run | None, ranking: Ranking | None) -> list[Intake]:
    """The regular one, and then one for each extra quota."""
    return _load(year, [department], run, [ranking] if ranking else [])


def load_intakes(run: Run, rankings: Iterable[Ranking]) -> list[Intake]:
    """The regular intakes of the ranked departments."""
    rankings = list(rankings)
    intakes = _load(run.year, [ranking.department for ranking in rankings], run, rankings)
    return [intake for intake in intakes if not intake.pool]


def load_every_intake(year: int, run: Run | None, rankings: Iterable[Ranking]) -> list[Intake]:
    """Every list of ours that has applicants or a quota, ranked or not."""
    before_reading_a_year()
    departments = (
        Department.objects.filter(institution__ours=True, spellings__year=year)
        .select_related("institution")
        .order_by("id")
    )
    intakes = _load(year, list(departments), run, list(rankings))
    return [intake for intake in intakes if intake.quota or len(intake.candidates)]


def load_decided_intakes(run: Run) -> list[Intake]:
    """The lists of the ranked departments that have announced their decisions."""
    decided = Choice.objects.filter(year=run.year, department__institution__ours=True).exclude(decision="")
    if not decided.exists():
        return []
    before_reading_a_year()
    rankings = rankings_to_show(run, among=Ranking.objects.filter(department__in=decided.values("department")))
    intakes = _load(run.year, [ranking.department for ranking in rankings], run, rankings) if rankings else []
    return [intake for intake in intakes if intake.has_decided]


def _load(year: int, departments: list[Department], run: Run | None, rankings: list[Ranking]) -> list[Intake]:
    """For each department its regular intake, and then one for each extra quota."""
    ranking_of = {ranking.department_id: ranking for ranking in rankings}
    quotas = Quota.in_force().filter(year__lte=year, department__in=departments).order_by("year")
    quota_of = {(quota.department_id, quota.pool): quota for quota in quotas if quota.year == year}
    earlier_of = {(quota.department_id, quota.pool): quota.quota for quota in quotas if quota.year < year}
    entries = _read_entries(year, departments, rankings)
    rows_of = entries.groupby("department_id").indices

    intakes = []
    for department in departments:
        its_entries = entries.iloc[rows_of.get(department.id, [])]
        pools_with_quota = (pool for department_id, pool in quota_of if department_id == department.id)
        for pool in sorted({"", *its_entries["pool"].unique(), *pools_with_quota}):
            key = department.id, pool
            ranking = ranking_of.get(department.id)
            intakes.append(Intake(department, pool, quota_of.get(key), earlier_of.get(key), its_entries, run, ranking))
    return intakes


def _read_entries(year: int, departments: list[Department], rankings: list[Ranking]) -> pd.DataFrame:
    choices = bulk.read(
        Choice.objects.filter(year=year, department__in=departments).annotate(turns_up=TURNS_UP),
        *OF_THE_CHOICE,
        number="applicant__number",
        name="applicant__name",
    )
    rows = APPLICATIONS.conform(choices.merge(_read_predictions(rankings), how="left"))
    averaged = ["probability", "propensity", *CURVE]
    rows[averaged] = rows[averaged].fillna(rows.groupby("department_id")[averaged].transform("mean"))
    # A copy keeps the columns of each type together, which makes every later selection of rows quicker.
    return rows.copy().sort_values(["department_id", "number", "pool"], ignore_index=True)


def _read_predictions(rankings: list[Ranking]) -> pd.DataFrame:
    rows = []
    scores = Score.objects.filter(ranking__in=rankings)
    fields = "ranking__department", "applicant", "probability", "level", "detail"
    for *scored, probability, level, explanation in scores.values_list(*fields):
        curve = explanation.curve if explanation else _flat_curve(probability)
        propensity = explanation.propensity if explanation else EVEN_PROPENSITY
        rows.append((*scored, probability, level, propensity, curve.level, curve.slope, curve.bend))
    return PREDICTIONS.conform(pd.DataFrame(rows, columns=PREDICTIONS.columns))


def _flat_curve(probability: float) -> Curve:
    """For a method that gives the same probability at every place in the order."""
    return Curve(logit(min(max(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)), slope=0, bend=0)
