"""Delete a run that is no longer wanted."""

from django.db import transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.models import Memo, Run, Site
from admissions.storage.leftovers import delete_unused_applicants


@transaction.atomic
def delete_run(run: Run, actor: str) -> None:
    Site.lock()  # as publishing does
    current = Run.objects.filter(id=run.id).first()
    if current is None:
        return
    if current.published:
        raise Refused(_("The published run cannot be deleted. Publish another one first."))
    if current.state == Run.State.RUNNING:
        raise Refused(_("This run is still going. Cancel it first."))
    audit.record(actor, audit.Action.DELETED, facts=audit.facts_of_run(current), year=current.year)
    Memo.objects.filter(key__endswith=f" of run {current.id}").delete()
    current.rankings.only("id").delete()
    current.delete()
    delete_unused_applicants(run.year)
