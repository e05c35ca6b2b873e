"""Which of the three public files are in, for the newest year."""

from dataclasses import dataclass

from admissions.models import Country, Quota, Run, Year
from admissions.reports.years import counts_in


@dataclass(frozen=True)
class PublicFiles:
    """How many people's lists, departments' quotas and depths of the year before are on file, beside our own `applications`."""

    year: int | None = None
    applications: int = 0
    lists: int = 0
    quotas: int = 0
    depths: int = 0
    published: bool = False


def public_files() -> PublicFiles:
    """The newest year that has more than depths, or else the one after it."""
    if (newest := Year.objects.order_by("year").last()) is None:
        return PublicFiles()
    year, record = newest.year, Country.record_of(newest.year)
    applications = sum(applied for _department_id, applied, _decided in counts_in(newest))
    rivals_quotas = sum(each.quota is not None for each in record.departments)
    if not (applications or rivals_quotas or Quota.in_force().filter(year=year).exists()):
        year += 1
    return PublicFiles(
        year=year,
        applications=applications,
        lists=len(record.lists),
        quotas=rivals_quotas,
        depths=sum(each.last_reached is not None for each in Country.record_of(year - 1).departments),
        published=Run.objects.filter(year=year, published=True).exists(),
    )
