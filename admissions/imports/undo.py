"""Take back a year's latest upload."""

import pandas as pd
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.imports import snapshots
from admissions.imports.merge.by_hand import keep_corrections
from admissions.imports.merge.changes import YearChange
from admissions.imports.merge.year_data import YearData, load_year, numbers_of
from admissions.imports.write import write_year
from admissions.models import Choice, Country, Quota, Run, Site, Undo, Upload, Year
from admissions.models.countries import CountryRecord


def undo(year: int, upload_id: int, actor: str) -> None:
    """Put the year back as it was before its latest upload. Corrections made by hand since then stay."""
    try:
        with transaction.atomic():
            Site.lock()
            latest = Undo.objects.filter(year=year, upload=upload_id).first()
            if latest is None:
                raise Refused(_("Only the latest upload of a year can be undone."))
            _restore(year, snapshots.thaw(bytes(latest.snapshot)), latest.country)
            latest.delete()
            Upload.objects.filter(id=upload_id).update(undone_years=sorted([*latest.upload.undone_years, year]))
            _forget_year_if_empty(year)
            audit.record(actor, audit.Action.UNDID, year=year, upload=latest.upload)
    except IntegrityError as error:
        raise Refused(
            _("Undoing this upload would contradict a correction made by hand since. Change that first.")
        ) from error


def _restore(year: int, earlier: YearData, country: CountryRecord | None) -> None:
    stored = load_year(year)
    wanted = _with_rows_set_by_hand(earlier, stored.data)
    keep_corrections(stored.data, wanted)
    write_year(YearChange.between(stored, wanted.with_spellings_in_use()), saved_ids={}, country=country)


def _with_rows_set_by_hand(earlier: YearData, stored: YearData) -> YearData:
    """Rows that were typed in or corrected since stay, though they were not there. So does the whole list of such a person."""

    def later_rows(earlier_rows: pd.DataFrame, stored_rows: pd.DataFrame) -> pd.DataFrame:
        return stored_rows[~stored_rows.index.isin(earlier_rows.index)]

    applicants, choices = later_rows(earlier.applicants, stored.applicants), later_rows(earlier.choices, stored.choices)
    quotas = later_rows(earlier.quotas, stored.quotas)
    is_corrected = choices["corrected"].notna()
    applicants = applicants[applicants["corrected"].notna() | applicants.index.isin(numbers_of(choices)[is_corrected])]
    return YearData(
        applicants=pd.concat([earlier.applicants, applicants]),
        choices=pd.concat([earlier.choices, choices[is_corrected | numbers_of(choices).isin(applicants.index)]]),
        quotas=pd.concat([earlier.quotas, quotas[quotas["corrected"].notna()]]),
        spellings=earlier.spellings.combine_first(stored.spellings),
    )


def _forget_year_if_empty(year: int) -> None:
    if not any(
        rows.filter(year=year).exists() for rows in (Choice.objects, Quota.in_force(), Run.objects, Country.objects)
    ):
        Quota.objects.filter(year=year).delete()
        Year.objects.filter(year=year).delete()
        Site.advance(catalogue=True)  # so that later years' runs still count as made on older data
