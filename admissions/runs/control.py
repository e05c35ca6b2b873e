"""Start and stop runs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from admissions import VERSION
from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.jobs import disk, queue
from admissions.models import Choice, Job, JobData, Method, Run, Simulation
from admissions.runs.settings import methods_for, settings_for
from admissions.runs.staleness import Revisions


def start(year: int, method: str | None, owner: str, changes: Mapping[str, object] | None = None) -> Run:
    """Queue a run, with `changes` to the paper's settings. Asking again for the run that is going returns that one."""
    methods = methods_for(method)
    wanted = Run(
        year=year, owner=owner, methods=methods, settings=settings_for(methods, changes or {}), version=VERSION
    )
    if not Choice.objects.filter(year=year).exists():
        raise Refused(Job.Error.NO_APPLICANTS.label)
    disk.require_room()
    if (going := _going_run(year)) and _gives_way(going, wanted):
        stop(going, Run.State.CANCELLED)
    try:
        with transaction.atomic():
            wanted.save()
            queue.enqueue(Job.Kind.PREPARE, run=wanted)
            audit.record(owner, audit.Action.TRAINED, facts=audit.facts_of_run(wanted), year=year)
    except IntegrityError:  # the database allows one running run for each year
        if (going := _going_run(year)) and _is_same_request(going, wanted):
            return going
        raise Refused(_("Another run of this year is going. Wait for it to end, or cancel it.")) from None
    return wanted


def _going_run(year: int) -> Run | None:
    return Run.objects.filter(year=year, state=Run.State.RUNNING).first()


def _is_same_request(going: Run, wanted: Run) -> bool:
    is_same_but_for_the_past = going.is_untested and Method.MARKET in wanted.methods
    return is_same_but_for_the_past or (going.methods == wanted.methods and going.settings == wanted.settings)


def _gives_way(going: Run, wanted: Run) -> bool:
    """A run gives way if the data has changed under it, or to a different one if nobody is working on it."""
    if going.inputs and Revisions().changed_since_snapshot(going):
        return True
    is_orphaned = going.created_at < queue.lease_start() and queue.stalled(going.jobs.all())
    return is_orphaned and not _is_same_request(going, wanted)


@transaction.atomic
def stop(run: Run, state: str) -> bool:
    """End a run and drop whatever it had stored. False if it had already ended."""
    if not Run.objects.filter(id=run.id, state=Run.State.RUNNING).update(state=state, finished_at=timezone.now()):
        return False
    queue.cancel(run.jobs.all())
    JobData.objects.filter(job__run=run).delete()
    run.rankings.only("id").delete()
    Simulation.objects.filter(run=run).delete()
    return True


def cancel(run: Run, actor: str) -> None:
    if not stop(run, Run.State.CANCELLED):
        raise Refused(_("This run has already ended."))
    audit.record(actor, audit.Action.CANCELLED, facts=audit.facts_of_run(run), year=run.year)


def run_of(job: Job) -> Run:
    assert job.run is not None
    return job.run


@contextmanager
def completing_step(job: Job, error: str = "") -> Iterator[None]:
    """`queue.completing` for a job that changes its run. It locks the run before the job, in the order that `stop` does."""
    with transaction.atomic():
        Run.objects.select_for_update().only("id").get(id=run_of(job).id)
        with queue.completing(job, error):
            yield


def fail_run(job: Job, error: str) -> None:
    """A run cannot do without its first or its last job."""
    with completing_step(job, error):
        stop(run_of(job), Run.State.FAILED)


def fail_piece(job: Job, error: str) -> None:
    """A failed piece leaves the rest of its run going."""
    with queue.completing(job, error):
        JobData.objects.filter(job=job).delete()
