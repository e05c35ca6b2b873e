"""Show a run to the committees, and keep what Seats says at that moment."""

from django.db import transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.models import Run, Site, Statement
from admissions.models.statements import Forecasts, ListForecast
from admissions.runs.progress import failure_warning
from admissions.seats.calls.worth import worth_a_call
from admissions.seats.outlook import outlook_of


def publish(run: Run, actor: str, accept_failures: bool = False) -> None:
    # The slow parts, done before everybody has to wait for the lock, and before any committee asks for them.
    run = _publishable(run, accept_failures)
    outlook_of(run)
    worth_a_call(run)
    with transaction.atomic():
        Site.lock()  # as deleting does
        run = _publishable(run, accept_failures)
        Run.objects.filter(year=run.year, published=True).update(published=False)
        Run.objects.filter(id=run.id).update(published=True)
        _keep_statement(run)
        audit.record(actor, audit.Action.PUBLISHED, facts=audit.facts_of_run(run), year=run.year)


def _publishable(run: Run, accept_failures: bool) -> Run:
    """The run as it is now."""
    finished = Run.objects.filter(id=run.id, state=Run.State.FINISHED).first()
    if finished is None:
        raise Refused(_("Only a finished run can be published."))
    if not accept_failures and (warning := failure_warning(finished)):
        advice = _("Start a new run, or confirm that this one is to be published as it is.")
        raise Refused(f"{warning} {advice}")
    return finished


def _keep_statement(run: Run) -> None:
    """Not if there is no forecast, as after the outcome, or if the very same was said last."""
    lists = tuple(
        ListForecast(row.department_id, row.pool, row.basis, row.quota, row.seats, row.low, row.high, row.risk)
        for row in outlook_of(run)
        if row.risk is not None and row.seats is not None and row.low is not None and row.high is not None
    )
    latest = Statement.objects.filter(year=run.year).order_by("id").last()
    if lists and not (latest and latest.run_id == run.id and latest.forecasts.lists == lists):
        Statement.objects.create(year=run.year, run=run, forecasts=Forecasts(lists))
