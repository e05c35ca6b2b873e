"""Start, cancel and publish runs, and say how they stand."""

from dataclasses import asdict, replace
from typing import Any

from django.conf import settings as django_settings
from django.db import IntegrityError, transaction
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from modeling.method import Settings

from admissions import VERSION, audit
from admissions.errors import Refused
from admissions.jobs import queue
from admissions.models import Choice, Job, Method, Run, Site, Year

TRAINABLE = [Method.CHOICE, Method.PAPER, Method.PAPER_AIC, Method.PAPER_BIC]


def methods_for(method: str | None) -> list[str]:
    """`paper` stands for all three variants, and nothing for every method."""
    if method == Method.PAPER:
        return list(Settings().variants)
    return [method] if method else [choice.value for choice in TRAINABLE]


def settings_for(methods: list[str], changes: dict[str, Any]) -> Settings:
    """The paper's settings, with whichever of `changes` have a value."""
    given = {name: value for name, value in changes.items() if value is not None and value != []}
    settings = replace(Settings(), variants=tuple(m for m in methods if m != Method.CHOICE), **given)
    if not 0 < settings.criteria_lag < min(settings.modelling_lags) <= max(settings.modelling_lags) < 100:
        raise Refused(_("The criteria year must be before the scored year, and the modelling years before that."))
    if not (0 <= settings.min_auc <= 1 and 0 <= settings.min_hosmer_lemeshow <= 1 and 0 < settings.quota_factor <= 100):
        raise Refused(_("A gate must be between 0 and 1, and the multiple of the quota between 0 and 100."))
    return replace(settings, modelling_lags=tuple(sorted(set(settings.modelling_lags), reverse=True)))


def start(year: int, method: str | None, owner: str, **changes: Any) -> Run:
    """Queue a run. Asking again for the run that is already going returns that one.

    A run that is going gives way if the data has changed under it, or if nobody is working on it.
    """
    methods = methods_for(method)
    settings = settings_for(methods, changes)
    if not Choice.objects.filter(year=year).exists():
        raise Refused(Job.Error.NO_APPLICANTS.label)
    stored = {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(settings).items()}
    if going := Run.objects.filter(year=year, state=Run.State.RUNNING).first():
        outdated = going.inputs and input_revision(year) > going.revision
        orphaned = going.created_at < timezone.now() - django_settings.JOB_LEASE and queue.stalled(going.jobs.all())
        if outdated or (orphaned and (going.methods, going.settings) != (methods, stored)):
            queue.stop_run(going, Run.State.CANCELLED)
    try:
        with transaction.atomic():
            run = Run.objects.create(year=year, owner=owner, methods=methods, settings=stored, version=VERSION)
            queue.enqueue(Job.Kind.PREPARE, run=run)
            audit.record(owner, audit.Action.TRAINED, f"#{run.id}", year=year)
            return run
    except IntegrityError:
        going = Run.objects.filter(year=year, state=Run.State.RUNNING).first()
        if going and (going.methods, going.settings) == (methods, stored):
            return going
        raise Refused(_("Another run of this year is going. Wait for it to end, or cancel it.")) from None


def cancel(run: Run, actor: str) -> None:
    if not queue.stop_run(run, Run.State.CANCELLED):
        raise Refused(_("This run has already ended."))
    audit.record(actor, audit.Action.CANCELLED, f"#{run.id}", year=run.year)


@transaction.atomic
def publish(run: Run, actor: str) -> None:
    if run.state != Run.State.FINISHED:
        raise Refused(_("Only a finished run can be published."))
    Site.lock()
    Run.objects.filter(year=run.year, published=True).update(published=False)
    Run.objects.filter(id=run.id).update(published=True)
    audit.record(actor, audit.Action.PUBLISHED, f"#{run.id}", year=run.year)


def input_revision(year: int) -> int:
    """When anything that could move this year's scores last changed."""
    years = Year.objects.filter(year__lte=year)
    return max([Site.get().catalogue_revision, *(y.input_revision if y.year == year else y.revision for y in years)])


def is_stale(run: Run) -> bool:
    return run.state == Run.State.FINISHED and input_revision(run.year) > run.revision


def progress(run: Run) -> dict[str, Any]:
    pieces = Q(kind=Job.Kind.SOLVE)
    counts = run.jobs.aggregate(
        total=Count("id", filter=pieces), done=Count("id", filter=pieces & ~Q(state__in=Job.OPEN))
    )
    going = run.state == Run.State.RUNNING
    percent = 5 + 90 * counts["done"] // counts["total"] if counts["total"] else 2
    return counts | {"percent": percent if going else 100, "stalled": going and queue.stalled(run.jobs.all())}


def failures(run: Run) -> list[dict[str, Any]]:
    return [
        {
            "department": job.department and job.department.name,
            "solver": job.solver,
            "year": job.year,
            "error": job.get_error_display(),
        }
        for job in run.jobs.filter(state=Job.State.FAILED).select_related("department").order_by("id")
    ]
