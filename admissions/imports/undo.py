"""Changes that do not come from a file: corrections by hand, and undoing an upload."""

import pandas as pd
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.imports import state
from admissions.imports.merge import keep_corrections
from admissions.models import Choice, Quota, Run, Site, Undo, Year


def undo(year: int, upload_id: int, actor: str) -> None:
    """Put the year back as it was before its latest upload. Corrections made by hand since then stay."""
    try:
        with transaction.atomic():
            Site.lock()
            record = Undo.objects.filter(year=year, upload=upload_id).first()
            if record is None:
                raise Refused(_("Only the latest upload of a year can be undone."))
            (current, ids), wanted = state.load(year), state.thaw(bytes(record.snapshot))
            quotas = current["quotas"]
            by_hand = quotas[quotas["corrected"].notna() & ~quotas.index.isin(wanted["quotas"].index)]
            wanted["quotas"] = pd.concat([wanted["quotas"], by_hand])
            wanted["spellings"] = wanted["spellings"].combine_first(current["spellings"].loc[by_hand.index])
            keep_corrections(current, wanted)
            state.Change(year, current, ids, wanted).write()
            record.delete()
            if not any(model.objects.filter(year=year).exists() for model in (Choice, Quota, Run)):
                Year.objects.filter(year=year).delete()
                Site.advance(catalogue=True)  # so that later years' runs still count as made on older data
            audit.record(actor, audit.Action.UNDID, f"#{upload_id}", year=year)
    except IntegrityError as error:
        raise Refused(
            _("Undoing this upload would contradict a correction made by hand since. Change that first.")
        ) from error
