"""What is known of one year, as `modeling.known` says it, remembered for the pages."""

from functools import cached_property

from msgspec import Struct

from admissions.models import Year
from admissions.runs.market import load_record
from admissions.storage.memos import remembered
from modeling.known import KnownList, what_is_known
from modeling.market import REGULAR_POOL


class KnownYear(Struct, frozen=True, dict=True):
    """Our lists that have applicants, and the name of each pool by its code."""

    lists: tuple[KnownList, ...]
    pools: tuple[str, ...]

    @cached_property
    def by_list(self) -> dict[tuple[int, str], KnownList]:
        """By the department's id and the pool's name."""
        return {(known.department_id, self.pools[known.pool]): known for known in self.lists}

    @property
    def regular(self) -> list[KnownList]:
        return [known for known in self.lists if known.pool == REGULAR_POOL]

    @cached_property
    def is_over(self) -> bool:
        """Everybody is placed on one day, so the season is over once most departments have their outcomes."""
        return sum(known.has_outcomes for known in self.regular) > len(self.regular) / 2

    def is_settled(self, department_id: int, pool: str) -> bool:
        """Whether it is too late to forecast a list."""
        known = self.by_list.get((department_id, pool))
        return self.is_over or (known is not None and known.has_outcomes)


def known_in(year: Year) -> KnownYear:
    def work() -> KnownYear:
        record = load_record(year.year, first_year=year.year)
        return KnownYear(tuple(what_is_known(record.market).lists), tuple(record.pools))

    return remembered(f"known {year.year}", year.revision, work, KnownYear)


def known_of(year: int) -> KnownYear:
    return known_in(Year.objects.get(year=year))
