"""A run's jobs: take a snapshot and cut it into pieces, solve each piece, then gather the back-test."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from django.utils import timezone
from modeling.method import Arrays, Piece, Settings, pack, to_records, unpack
from modeling.methods import solver, solvers_for, source_digest

from admissions import bulk
from admissions.jobs import queue
from admissions.models import Applicant, Job, JobData, Ranking, Run, Score, Site
from admissions.runs.frames import load_market
from modeling import backtest, method
from modeling.market import TRAITS, Market
from modeling.ranks import places

SUMMARY = ("mp", "combination", "flat")


def _settings(run: Run) -> Settings:
    return Settings(**{name: tuple(v) if isinstance(v, list) else v for name, v in run.settings.items()})  # type: ignore[arg-type]


def prepare(job: Job) -> None:
    """From here on the run reads only its own pieces, so uploads in the meantime cannot disturb it."""
    run = job.run
    assert run is not None
    with bulk.snapshot():
        revision, market = Site.get().revision, load_market(run.year)
    known = market.before_outcomes(run.year)
    complete = known.complete_years()
    if not (known.own()["year"] == run.year).any():
        raise queue.JobFailed(Job.Error.NO_APPLICANTS)
    if not complete:
        raise queue.JobFailed(Job.Error.NO_HISTORY)
    replayed = complete[-1] if len(complete) > 1 else None
    inputs = _inputs(known, run.year) | {"replayed": replayed}
    # The longest pieces first, so that the workers end together.
    pieces = sorted(_pieces(run, known, replayed), key=lambda pair: (pair[0].department_id is not None, -len(pair[1])))
    with queue.completing(job):
        Run.objects.filter(id=run.id).update(revision=revision, inputs=inputs)
        Job.objects.bulk_create([piece for piece, _ in pieces])
        for piece, data in pieces:
            JobData.objects.create(job=piece, arrays=data)
        Job.objects.create(kind=Job.Kind.FINISH, state=Job.State.WAITING, run=run)
    queue.dispatch()


def _inputs(market: Market, year: int) -> dict[str, Any]:
    counts = market.own().groupby("year")["applicant"].agg(applicants="nunique", applications="size")
    lacking = [trait for trait in TRAITS if (market.codes(trait) < 0).all()]
    return {
        "years": counts.reset_index().to_dict("records"),
        "lacking": lacking + ([] if market.choices["location"][market.choices["year"] == year].any() else ["location"]),
        "stages": backtest.stages(market, year).to_dict("index"),
    }


def _pieces(run: Run, market: Market, replayed: int | None) -> Iterator[tuple[Job, bytes]]:
    """Each piece's job with its arrays, or with an earlier run's result where a replay would be the same."""
    settings = _settings(run)
    for name in solvers_for(run.methods):
        for piece in solver(name).split(market, run.year, settings):
            yield (
                Job(kind=Job.Kind.SOLVE, run=run, solver=name, year=run.year, department_id=piece.department),
                pack(piece.arrays),
            )
    if replayed is None:
        return
    earlier, truth = backtest.replay(market, replayed, run.year), to_records(backtest.truth(market, replayed))
    solved = Job.objects.filter(state=Job.State.DONE, data__isnull=False).exclude(fingerprint="")
    reusable = dict(solved.filter(year=replayed).values_list("fingerprint", "id"))
    for name in solvers_for(run.methods):
        for piece in solver(name).split(earlier, replayed, settings):
            arrays = piece.arrays | {
                "truth": truth if piece.department is None else truth[truth["department"] == piece.department]
            }
            job = Job(kind=Job.Kind.SOLVE, run=run, solver=name, year=replayed, department_id=piece.department)
            job.fingerprint = _fingerprint(
                [source_digest(), name, replayed, run.settings if name == "paper" else None], arrays
            )
            if result := job.fingerprint in reusable and JobData.objects.filter(job=reusable[job.fingerprint]).first():
                job.state = Job.State.DONE
                yield job, bytes(result.arrays)
            else:
                yield job, pack(arrays)


def _fingerprint(context: list[Any], arrays: Arrays) -> str:
    digest = hashlib.sha256(json.dumps(context, sort_keys=True).encode())
    for name, array in arrays.items():
        digest.update(name.encode() + array.tobytes())
    return digest.hexdigest()


def solve(job: Job) -> None:
    data = JobData.objects.filter(job=job)
    if job.run is None or job.year is None or (stored := data.values_list("arrays", flat=True).first()) is None:
        raise queue.Superseded
    arrays = unpack(bytes(stored))
    truth = arrays.pop("truth", None)
    rankings = solver(job.solver).solve(
        Piece(job.department_id, arrays, truth is not None), job.year, _settings(job.run)
    )
    if truth is None:
        tables = [_score_rows(ranking.rows) for ranking in rankings]
        with queue.completing(job):
            _store(job.run, rankings, tables)
            data.delete()
    else:
        result = _judged(rankings, pd.DataFrame(truth))
        with queue.completing(job):
            data.update(arrays=pack(result))


def _score_rows(rows: pd.DataFrame) -> pd.DataFrame:
    if rows.empty:
        return rows
    rows = rows.assign(rank=places(rows["score"].to_numpy())[0] + 1).rename(columns={"applicant": "applicant_id"})
    return rows.assign(detail=rows["detail"].map(json.dumps)) if "detail" in rows else rows


def _store(run: Run, rankings: list[method.Ranking], tables: list[pd.DataFrame]) -> None:
    saved = Ranking.objects.bulk_create(
        Ranking(
            run=run,
            department_id=ranking.department,
            method=ranking.method,
            gap=ranking.report.get("gap", ""),
            summary={name: ranking.report[name] for name in SUMMARY if name in ranking.report},
            report=ranking.report,
        )
        for ranking in rankings
    )
    if filled := [
        table.assign(ranking_id=ranking.id) for ranking, table in zip(saved, tables, strict=True) if len(table)
    ]:
        scores = pd.concat(filled)
        if Site.lock().revision != run.revision:  # somebody may have been erased since the snapshot
            scores = scores[scores["applicant_id"].isin(bulk.read(Applicant.objects.filter(year=run.year), "id")["id"])]
        bulk.insert(Score, scores)


def _judged(rankings: list[method.Ranking], truth: pd.DataFrame) -> Arrays:
    """For each method, a replay's rows beside their outcomes, with nothing that says who anybody is."""
    found: dict[str, list[pd.DataFrame]] = {}
    for ranking in rankings:
        if len(ranking.rows):
            found.setdefault(ranking.method, []).append(ranking.rows.assign(department=ranking.department))
    return {name: to_records(pd.concat(rows).merge(truth).drop(columns="applicant")) for name, rows in found.items()}


def finish(job: Job) -> None:
    run = job.run
    assert run is not None
    rankings = list(run.rankings.defer("report"))
    ranked = {ranking.method for ranking in rankings if not ranking.gap}
    if not ranked:
        raise queue.JobFailed(Job.Error.NO_RANKING)
    replays: dict[str, list[np.ndarray]] = {}
    for data in JobData.objects.filter(job__run=run).order_by("job__department__key").values_list("arrays", flat=True):
        for name, rows in unpack(bytes(data)).items():
            replays.setdefault(name, []).append(rows)
    results = {name: backtest.evaluate(pd.DataFrame(np.concatenate(rows))) for name, rows in replays.items()}
    for ranking in rankings:
        ranking.summary["backtest"] = results.get(ranking.method, ({}, {}))[1].get(ranking.department_id)
    # With no back-test to go by, the order of `methods` decides.
    candidates = [name for name in run.methods if name in ranked] or run.methods
    lead = backtest.winner({name: results[name][1] for name in candidates if name in results}) or candidates[0]
    with queue.completing(job):
        for ranking in rankings:
            Ranking.objects.filter(id=ranking.id).update(summary=ranking.summary)
        Run.objects.filter(id=run.id).update(
            state=Run.State.FINISHED,
            finished_at=timezone.now(),
            lead=lead,
            backtest={name: university for name, (university, _) in results.items() if university},
        )
        # Of equal replays, only the newest is needed for reuse.
        same = run.jobs.exclude(fingerprint="").values("fingerprint")
        JobData.objects.filter(job__fingerprint__in=same).exclude(job__run__state=Run.State.RUNNING).exclude(
            job__run=run
        ).delete()
    bulk.analyse(Score)
