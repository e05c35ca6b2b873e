"""Solve one piece of a run, and store its scores or, for a replay, its rows beside their outcomes."""

from collections import defaultdict
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from admissions.core import formats
from admissions.jobs import queue
from admissions.models import Applicant, Job, JobData, Ranking, Run, Score, Site
from admissions.models.run_results import RankingSummary
from admissions.runs.control import run_of
from admissions.runs.steps import ABSENT_ARRAY, OUTCOMES_ARRAY
from admissions.storage import bulk
from modeling import backtest
from modeling.market import UNDECIDED
from modeling.paper.matching import levels
from modeling.pieces import Arrays, Piece, pack, to_records, unpack
from modeling.ranker import DepartmentScores
from modeling.rankers import ranker_named
from modeling.ranks import competition_rank
from modeling.results import Stage


def solve(job: Job) -> None:
    assert job.year is not None
    run, job_data = run_of(job), JobData.objects.filter(job=job)
    arrays = _arrays_of(job)
    outcomes = arrays.pop(OUTCOMES_ARRAY, None)
    absent = arrays.pop(ABSENT_ARRAY, np.empty((0, 2)))
    piece = Piece(job.department_id, arrays, replay=outcomes is not None)
    results = ranker_named(job.solver).solve(piece, job.year, run.settings)

    # Everything is made ready first, since on SQLite the transaction holds up every other writer.
    if piece.replay:
        judged = pack(_judged_by_method(results, pd.DataFrame(outcomes)))
        with queue.completing(job):
            job_data.update(arrays=judged)
    else:
        results = [_without(absent[absent[:, 0] == result.department, 1], result, run) for result in results]
        score_rows = [_score_rows(result) for result in results]
        with queue.completing(job):
            _store_scores(run, results, score_rows)
            job_data.delete()


def _arrays_of(job: Job) -> Arrays:
    packed = JobData.objects.filter(job=job).values_list("arrays", flat=True).first()
    if packed is None:  # the run was stopped
        raise queue.Superseded
    return unpack(bytes(packed))


def _without(absent_ids: np.ndarray, result: DepartmentScores, run: Run) -> DepartmentScores:
    """Until there are decisions the levels are fifths of everybody, and so are cut anew."""
    stays = ~result.rows["applicant"].isin(absent_ids).to_numpy()
    if stays.all():
        return result
    rows, known = result.rows[stays], run.stage_of(result.department)
    if stays.any() and known and known.stage == Stage.LISTS:
        rows = rows.assign(level=levels(rows["score"].to_numpy(), np.full(len(rows), UNDECIDED)))
    return replace(result, rows=rows, explanations=list(compress(result.explanations or (), stays)))


def _score_rows(result: DepartmentScores) -> pd.DataFrame:
    """With the columns of `Score`'s table, but for the ranking's id."""
    rows = result.rows.rename(columns={"applicant": "applicant_id"})
    rows["rank"] = competition_rank(rows["score"].to_numpy())
    if result.explanations:
        rows["detail"] = [formats.to_stored_json(explanation) for explanation in result.explanations]
    return rows


def _store_scores(run: Run, results: list[DepartmentScores], score_rows: list[pd.DataFrame]) -> None:
    rankings = Ranking.objects.bulk_create(
        Ranking(
            run=run,
            department_id=result.department,
            method=result.method,
            gap=result.report.gap,
            summary=RankingSummary(result.report.mp, result.report.combination, result.report.flat),
            report=result.report,
        )
        for result in results
    )
    scores = pd.concat(rows.assign(ranking_id=ranking.id) for ranking, rows in zip(rankings, score_rows, strict=True))
    if Site.lock().revision != run.revision:  # somebody may have been erased since the snapshot
        remaining = bulk.read(Applicant.objects.filter(year=run.year), "id")["id"]
        scores = scores[scores["applicant_id"].isin(remaining)]
    bulk.insert(Score, scores)


def _judged_by_method(results: list[DepartmentScores], outcomes: pd.DataFrame) -> Arrays:
    """Records with the columns of `backtest.JUDGED`."""
    scores = defaultdict(list)
    for result in results:
        if len(result.rows):
            scores[result.method].append(result.rows.assign(department=result.department))
    return {method: to_records(backtest.beside_outcomes(pd.concat(rows), outcomes)) for method, rows in scores.items()}
