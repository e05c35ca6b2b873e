"""What each kind of job does, and what its failure ends."""

from typing import NamedTuple

from django.utils.module_loading import import_string

from admissions.models import Job


class Handler(NamedTuple):
    """Functions by name, so that loading a file never waits for the models' libraries, nor training for the readers'."""

    work: str
    fail: str


HANDLERS: dict[str, Handler] = {
    Job.Kind.CHECK: Handler("admissions.imports.uploads.check", "admissions.imports.uploads.fail"),
    Job.Kind.IMPORT: Handler("admissions.imports.uploads.commit", "admissions.imports.uploads.fail"),
    Job.Kind.PREPARE: Handler("admissions.runs.steps.prepare.prepare", "admissions.runs.control.fail_run"),
    Job.Kind.SOLVE: Handler("admissions.runs.steps.solve.solve", "admissions.runs.control.fail_piece"),
    Job.Kind.FINISH: Handler("admissions.runs.steps.finish.finish", "admissions.runs.control.fail_run"),
    Job.Kind.DIGEST: Handler("admissions.reports.digest.digest", "admissions.jobs.queue.fail"),
    Job.Kind.REPLAY: Handler("admissions.runs.replays.replay_past_years", "admissions.jobs.queue.fail"),
}


def work_on(job: Job) -> None:
    import_string(HANDLERS[job.kind].work)(job)


def fail(job: Job, error: str) -> None:
    import_string(HANDLERS[job.kind].fail)(job, error)
