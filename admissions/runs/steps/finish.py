"""A run's last job: measure the back-test, and choose the method that committees see first."""

from collections import defaultdict

import numpy as np
import pandas as pd
from django.utils import timezone
from msgspec.structs import replace

from admissions.catalogue.links import read_links
from admissions.jobs import queue
from admissions.models import Job, JobData, Ranking, Run, Score
from admissions.runs.control import completing_step, run_of
from admissions.storage import bulk
from modeling import backtest
from modeling.pieces import unpack
from modeling.results import Evaluation


def finish(job: Job) -> None:
    run = run_of(job)
    rankings = list(run.rankings.defer("report"))
    methods_that_rank = {ranking.method for ranking in rankings if not ranking.gap}
    if not methods_that_rank:
        raise queue.JobFailed(Job.Error.NO_RANKING)
    replays = _judged_replays(run)
    evaluations = {
        method: evaluation for method, judged in replays.items() if (evaluation := backtest.evaluate(judged))
    }
    links = read_links()

    with completing_step(job):
        for ranking in rankings:
            if evaluation := evaluations.get(ranking.method):
                measures = evaluation.departments.get(ranking.department_id) or backtest.measure_with_ancestors(
                    replays[ranking.method], ranking.department_id, links
                )
                summary = replace(ranking.summary, backtest=measures)
                Ranking.objects.filter(id=ranking.id).update(summary=summary)
        Run.objects.filter(id=run.id).update(
            state=Run.State.FINISHED,
            finished_at=timezone.now(),
            lead=_lead_method(run, methods_that_rank, evaluations),
            backtest={method: evaluation.university for method, evaluation in evaluations.items()},
        )
        _drop_older_copies_of_replays(run)
    bulk.analyse(Score)


def _judged_replays(run: Run) -> dict[str, pd.DataFrame]:
    """By method, with the columns of `backtest.JUDGED`."""
    judged = defaultdict(list)
    replays = JobData.objects.filter(job__run=run).order_by("job__department__key")
    for packed in replays.values_list("arrays", flat=True):
        for method, rows in unpack(bytes(packed)).items():
            judged[method].append(rows)
    return {method: pd.DataFrame(np.concatenate(parts)) for method, parts in judged.items()}


def _lead_method(run: Run, methods_that_rank: set[str], evaluations: dict[str, Evaluation]) -> str:
    """With no back-test to go by, the order of the run's methods decides."""
    candidates = [method for method in run.methods if method in methods_that_rank] or run.methods
    tested = {method: evaluations[method] for method in candidates if method in evaluations}
    return backtest.best_method(tested) or candidates[0]


def _drop_older_copies_of_replays(run: Run) -> None:
    """Of equal replays, only the newest is needed for reuse."""
    fingerprints = run.jobs.exclude(fingerprint="").values("fingerprint")
    copies = JobData.objects.filter(job__fingerprint__in=fingerprints).exclude(job__run=run)
    copies.exclude(job__run__state=Run.State.RUNNING).delete()
