"""Which university is ours."""

import pandas as pd

from admissions.catalogue.names import school_key
from admissions.imports.check.directory import Directory
from admissions.imports.message_log import MessageLog
from admissions.imports.understand.records import Records
from admissions.models import Quota, Spelling


def settle_institution(directory: Directory, records: Records, stated_name: str, log: MessageLog) -> None:
    """Ours is the one stated, else the only one with quotas. It can change only while no year has any data."""
    name = stated_name or _only_school(records.quotas)
    if name:
        school = directory.school(name)
        if directory.ours and school is not directory.ours and _any_year_has_data():
            log.add("other_institution", directory.ours.name)
        else:
            directory.ours = school
    elif directory.ours is None and records.years() and not log.has_errors:  # a catalogue alone needs none
        log.add("no_institution")


def _only_school(quotas: pd.DataFrame) -> str:
    names = quotas["institution"].dropna()
    return names.iloc[0] if names.map(school_key).nunique() == 1 else ""


def _any_year_has_data() -> bool:
    return Spelling.objects.exists() or Quota.objects.exists()
