"""Years and dates as the reader writes them: in Chinese, counted from the founding of the Republic (民國)."""

from collections.abc import Iterable
from datetime import datetime

from django.utils import timezone, translation

ROC_EPOCH = 1911


def is_chinese() -> bool:
    return translation.get_language() == "zh-hant"


def local_year(year: int) -> int:
    return year - ROC_EPOCH if is_chinese() else year


def local_years(years: Iterable[int]) -> str:
    return translation.pgettext("between the items of a list", ", ").join(str(local_year(year)) for year in years)


def local_day(moment: datetime) -> str:
    here = timezone.localtime(moment)
    return f"{local_year(here.year)}-{here:%m-%d}"


def local_minute(moment: datetime) -> str:
    return f"{local_day(moment)} {timezone.localtime(moment):%H:%M}"


def local_second(moment: datetime) -> str:
    return f"{local_minute(moment)}:{timezone.localtime(moment):%S}"
