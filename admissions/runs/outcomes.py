"""How a finished run fared once its year's outcomes came in. The run itself is never touched."""

from admissions.core.code import code_digest
from admissions.core.faults import skipped_if_disk_full
from admissions.models import Choice, Outcome, Run, Score, Year
from admissions.models.run_results import OutcomeReport
from admissions.runs.market import load_market
from admissions.storage import bulk
from modeling import backtest
from modeling.results import DepartmentMeasures, Evaluation


def evaluate_against_outcomes(run: Run) -> dict[str, Evaluation]:
    """By method; empty until there are outcomes. Worked out when first asked for, and after the year or the code changes."""
    revision = Year.objects.get(year=run.year).revision
    stored = Outcome.objects.filter(run=run, revision=revision).first()
    if stored and stored.report.code == code_digest():
        return stored.report.evaluations
    report = OutcomeReport(code_digest(), _evaluate(run))
    with skipped_if_disk_full("a report, which will be worked out again"):
        Outcome.objects.update_or_create(run=run, defaults={"revision": revision, "report": report})
    return report.evaluations


def department_outcomes(run: Run, method: str) -> dict[int, DepartmentMeasures]:
    """By department id."""
    evaluation = evaluate_against_outcomes(run).get(method)
    return evaluation.departments if evaluation else {}


def _evaluate(run: Run) -> dict[str, Evaluation]:
    if not Choice.objects.filter(year=run.year, enrolled=True).exists():
        return {}
    assert run.inputs is not None
    year_before = max((size.year for size in run.inputs.years if size.year < run.year), default=run.year)
    outcomes = backtest.outcomes(load_market(run.year, first_year=year_before), run.year)
    scores = bulk.read(
        Score.objects.filter(ranking__run=run),
        *("applicant", "score", "probability", "level"),
        department="ranking__department",
        method="ranking__method",
    )
    return {
        str(method): evaluation
        for method, rows in scores.groupby("method")
        if (evaluation := backtest.evaluate(backtest.beside_outcomes(rows, outcomes)))
    }


def department_backtests(run: Run, method: str) -> dict[int, DepartmentMeasures]:
    """By department id, for those that the run scored."""
    summaries = run.rankings.filter(method=method).values_list("department", "summary")
    return {department_id: summary.backtest for department_id, summary in summaries if summary.backtest}
