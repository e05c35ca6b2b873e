"""A run's first job. From here on the run reads only its own pieces, so uploads in the meantime cannot disturb it."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from admissions.core.code import code_digest
from admissions.jobs import queue
from admissions.models import Country, Job, JobData, Method, Run, Site
from admissions.models.run_results import RunInputs, YearSize
from admissions.runs.control import completing_step, run_of
from admissions.runs.country import simulation_of, with_countries
from admissions.runs.market import load_market, with_grades
from admissions.runs.steps import ABSENT_ARRAY, OUTCOMES_ARRAY
from admissions.storage import bulk
from modeling import backtest
from modeling.market import TRAITS, Market
from modeling.pieces import Arrays, Piece, pack, to_records
from modeling.ranker import Task
from modeling.rankers import ranker_named, ranker_names, replay_task, scoring_task
from modeling.seats.listing import forecast_shares
from modeling.stages import department_stages


class PackedJob(NamedTuple):
    """A piece's job, not yet saved, with its arrays or, if it is already done, its result."""

    job: Job
    arrays: bytes


def prepare(job: Job) -> None:
    run = run_of(job)
    with bulk.snapshot():
        revision = Site.get().revision
        market = load_market(run.year)
        task = scoring_task(
            with_grades(market, run.year) if Method.CHOICE in run.methods else market, run.year, run.settings
        )
        inputs = _describe_inputs(task.market, run.year)
        if Method.MARKET in run.methods or Country.objects.filter(year=run.year).exists():
            years = [run.year, *filter(None, [inputs.replayed])]
            task = scoring_task(with_countries(task.market, years), run.year, run.settings)
    if inputs.is_first_year:
        if Method.MARKET not in run.methods:
            raise queue.JobFailed(Job.Error.NO_HISTORY)
        run.methods, run.settings = [Method.MARKET.value], replace(run.settings, variants=())
    simulation = simulation_of(run, task)

    pieces = list(_scoring_jobs(run, task))
    if inputs.replayed:
        pieces += _replay_jobs(run, task, inputs.replayed)
    # The university's pieces and then the largest first, so that the workers end together.
    pieces.sort(key=lambda piece: (piece.job.department_id is not None, -len(piece.arrays)))

    with completing_step(job):
        Run.objects.filter(id=run.id).update(
            revision=revision, inputs=inputs, methods=run.methods, settings=run.settings
        )
        if simulation:
            simulation.save()
        Job.objects.bulk_create([piece.job for piece in pieces])
        for piece in pieces:  # one at a time, since they can be large
            JobData.objects.create(job=piece.job, arrays=piece.arrays)
        Job.objects.create(kind=Job.Kind.FINISH, state=Job.State.WAITING, run=run)
    queue.dispatch()


def _describe_inputs(market: Market, year: int) -> RunInputs:
    """Raises JobFailed if there is nobody to score."""
    sizes = market.own().groupby("year")["applicant"].agg(["nunique", "size"])
    if year not in sizes.index:
        raise queue.JobFailed(Job.Error.NO_APPLICANTS)
    complete_years = market.complete_years()

    lacking = [trait for trait in TRAITS if (market.codes(trait) < 0).all()]
    if not market.choices["location"][market.choices["year"] == year].any():
        lacking.append("location")
    return RunInputs(
        years=tuple(YearSize(*row) for row in sizes.itertuples()),
        lacking=tuple(lacking),
        stages=department_stages(market, year),
        replayed=complete_years[-1] if len(complete_years) > 1 else None,  # a replay needs a year before it
        listing=forecast_shares(market, year),
        grades=tuple(market.usable_grades(year).columns),
        is_first_year=not complete_years,
    )


def _split(run: Run, task: Task) -> Iterator[tuple[Job, Piece]]:
    for name in ranker_names(run.methods):
        for piece in ranker_named(name).split(task):
            yield Job(kind=Job.Kind.SOLVE, run=run, solver=name, year=task.year, department_id=piece.department), piece


def _scoring_jobs(run: Run, task: Task) -> Iterator[PackedJob]:
    own = task.market.own()
    absent = own.loc[(own["year"] == task.year) & own["is_absent"], ["department", "applicant"]].to_numpy()
    for job, piece in _split(run, task):
        its_absent = absent if piece.department is None else absent[absent[:, 0] == piece.department]
        yield PackedJob(job, pack(piece.arrays | {ABSENT_ARRAY: its_absent}))


def _replay_jobs(run: Run, task: Task, year: int) -> Iterator[PackedJob]:
    """Where an earlier run has solved the very same piece, the job is done at once, with that result."""
    outcomes = to_records(backtest.outcomes(task.market, year))
    solved = JobData.objects.filter(job__state=Job.State.DONE, job__year=year)
    solved_fingerprints = set(solved.values_list("job__fingerprint", flat=True))

    for job, piece in _split(run, replay_task(task, year)):
        own_outcomes = outcomes if piece.department is None else outcomes[outcomes["department"] == piece.department]
        arrays = piece.arrays | {OUTCOMES_ARRAY: own_outcomes}
        job.fingerprint = _fingerprint(job, arrays)
        if job.fingerprint in solved_fingerprints and (
            earlier := solved.filter(job__fingerprint=job.fingerprint).first()
        ):
            job.state = Job.State.DONE
            yield PackedJob(job, bytes(earlier.arrays))
        else:
            yield PackedJob(job, pack(arrays))


def _fingerprint(job: Job, arrays: Arrays) -> str:
    """Of everything that a piece's result depends on. Only the paper's ranker reads the settings."""
    settings = run_of(job).settings if job.solver == "paper" else None
    digest = hashlib.sha256(repr((code_digest(), job.solver, job.year, settings)).encode())
    for name, array in arrays.items():
        digest.update(name.encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
