"""Take back a year's latest upload."""

from dataclasses import replace

import pandas as pd
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.imports import snapshots
from admissions.imports.merge.by_hand import keep_corrections
from admissions.imports.merge.changes import YearChange
from admissions.imports.merge.year_data import YearData, load_year
from admissions.imports.write import write_year
from admissions.models import Choice, Quota, Run, Site, Undo, Year


def undo(year: int, upload_id: int, actor: str) -> None:
    """Put the year back as it was before its latest upload. Corrections made by hand since then stay."""
    try:
        with transaction.atomic():
            Site.lock()
            latest = Undo.objects.filter(year=year, upload=upload_id).first()
            if latest is None:
                raise Refused(_("Only the latest upload of a year can be undone."))
            _restore(year, snapshots.thaw(bytes(latest.snapshot)))
            latest.delete()
            _forget_year_if_empty(year)
            audit.record(actor, audit.Action.UNDID, year=year, upload=latest.upload)
    except IntegrityError as error:
        raise Refused(
            _("Undoing this upload would contradict a correction made by hand since. Change that first.")
        ) from error


def _restore(year: int, earlier: YearData) -> None:
    stored = load_year(year)
    wanted = _with_quotas_set_by_hand(earlier, stored.data)
    keep_corrections(stored.data, wanted)
    write_year(YearChange.between(stored, wanted), saved_ids={})


def _with_quotas_set_by_hand(earlier: YearData, stored: YearData) -> YearData:
    """A quota that was typed in or corrected since stays, with its department's spelling, though it was not there."""
    is_corrected = stored.quotas["corrected"].notna()
    is_later = ~stored.quotas.index.isin(earlier.quotas.index)
    by_hand = stored.quotas[is_corrected & is_later]
    return replace(
        earlier,
        quotas=pd.concat([earlier.quotas, by_hand]),
        spellings=earlier.spellings.combine_first(stored.spellings.loc[by_hand.index]),
    )


def _forget_year_if_empty(year: int) -> None:
    if not any(model.objects.filter(year=year).exists() for model in (Choice, Quota, Run)):
        Year.objects.filter(year=year).delete()
        Site.advance(catalogue=True)  # so that later years' runs still count as made on older data
