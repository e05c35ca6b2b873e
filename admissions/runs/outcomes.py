"""How a finished run fared once its year's outcomes came in. The run itself is never touched."""

from typing import Any

from admissions import bulk
from admissions.models import Choice, Outcome, Run, Score, Year
from admissions.runs.frames import load_market
from modeling import backtest


def fared(run: Run) -> dict[str, dict[str, Any]]:
    """For each method, `backtest.evaluate`'s figures as `university` and `departments` (by id, as text).

    Empty until there are outcomes. Worked out when first asked for, and again after the year changes.
    """
    revision = Year.objects.get(year=run.year).revision
    if stored := Outcome.objects.filter(run=run, revision=revision).first():
        return dict(stored.report)
    report = {}
    if Choice.objects.filter(year=run.year, enrolled=True).exists():
        earlier = [row["year"] for row in run.inputs["years"] if row["year"] < run.year]
        truth = backtest.truth(load_market(run.year, max(earlier)), run.year)
        fields = ("applicant", "score", "probability", "level")
        scores = bulk.read(
            Score.objects.filter(ranking__run=run), *fields, department="ranking__department", method="ranking__method"
        )
        for method, rows in scores.merge(truth).groupby("method"):
            university, departments = backtest.evaluate(rows)
            if university:
                report[method] = {"university": university, "departments": {str(d): v for d, v in departments.items()}}
    Outcome.objects.update_or_create(run=run, defaults={"revision": revision, "report": report})
    return report
