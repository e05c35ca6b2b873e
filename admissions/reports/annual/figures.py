"""One year's funnel and seats, for each department and added up. What is not wholly known is None, and so is any sum of it."""

from collections.abc import Iterable, Sequence

import pandas as pd
from msgspec import Struct
from msgspec.structs import astuple, replace

from admissions.models import Choice, Decision, Department
from admissions.models.steps import TURNS_UP
from admissions.runs.known import known_of
from admissions.seats.dashboard import regular_and_extra
from admissions.seats.depths import depths_reached
from admissions.seats.results import DepartmentResult, results_of
from admissions.storage import bulk
from modeling.known import KnownList
from modeling.market import NEARLY_ALL

WITHOUT_WHOLE_LIST = ("no_decisions", "partial_decisions", "no_wait_list")


class Figures(Struct, frozen=True):
    """The first three count applications. From `listed` on they are of the regular seats, but for `placed_extra`.

    The seats that `flow_back` are those that stayed `empty` or were given up. Only a department has a `depth`: the last
    position placed from its wait list.
    """

    screened: int
    paid: int | None
    attended: int | None
    listed: int | None
    offered: int | None
    placed: int | None
    gave_up: int | None
    registered: int | None
    quota: int | None
    empty: int | None
    flow_back: int | None
    placed_extra: int | None
    depth: int | None

    @property
    def filled_share(self) -> float | None:
        return 1 - self.empty / self.quota if self.quota and self.empty is not None else None


def _sum_if_known(values: Iterable[int | None]) -> int | None:
    values = list(values)
    return None if None in values else sum(value or 0 for value in values)


def added_up(departments: Sequence[Figures]) -> Figures:
    sums: list = [_sum_if_known(column) for column in zip(*map(astuple, departments), strict=True)]
    return replace(Figures(*sums), depth=None)


def department_figures(year: int) -> dict[int, Figures]:
    """By id, for each of our departments that has applicants or a quota."""
    known = known_of(year)
    regular, extra = regular_and_extra(results_of(year, run=None))
    entries = _read_entries(year)
    rows_of = entries.groupby("department").indices
    depths = depths_reached(list(Department.objects.filter(institution__ours=True).select_related("institution")), year)

    figures = {}
    for result in regular:
        department_id = result.department_id
        its_entries, its_list = entries.iloc[rows_of.get(department_id, [])], known.by_list.get((department_id, ""))
        applications = its_entries.drop_duplicates("applicant")
        nobody_was_placed = result.placed == 0
        gave_up = 0 if nobody_was_placed else result.gave_up
        on_extra_lists = [each.placed for each in extra if each.department_id == department_id]
        figures[department_id] = Figures(
            screened=len(applications),
            paid=_count_paid(applications),
            attended=_count_attended(applications),
            listed=_count_listed(its_entries[its_entries["pool"] == ""], its_list),
            offered=result.offers if its_list else result.placed,
            placed=result.placed,
            gave_up=gave_up,
            registered=0 if nobody_was_placed else result.registered,
            quota=result.quota,
            empty=result.empty,
            flow_back=_flow_back(result, gave_up),
            placed_extra=None if result.placed is None else _sum_if_known(on_extra_lists),
            depth=depths.get((department_id, "")),
        )
    return figures


def _read_entries(year: int) -> pd.DataFrame:
    ours = Choice.objects.filter(year=year, department__institution__ours=True).annotate(turns_up=TURNS_UP)
    steps = "paid", "attended", "total", "turns_up"
    rows = bulk.read(ours, "department", "applicant", "pool", "decision", *steps)
    return rows.astype(dict.fromkeys(steps, float)).sort_values(["applicant", "pool"])


def _count_if_whole(answers: pd.Series, was_loaded: bool) -> int | None:
    return int(answers.sum()) if answers.empty or (was_loaded and answers.notna().all()) else None


def _count_paid(applications: pd.DataFrame) -> int | None:
    """Whoever came has paid, whatever was noted before."""
    paid = applications["paid"]
    return _count_if_whole(paid.mask(applications["turns_up"] == 1, 1), was_loaded=paid.notna().any())


def _count_attended(applications: pd.DataFrame) -> int | None:
    was_loaded = applications[["attended", "total"]].notna().any(axis=None)
    return _count_if_whole(applications["turns_up"], was_loaded)


def _count_listed(entries: pd.DataFrame, known: KnownList | None) -> int | None:
    """A list of the accepted alone says nothing of the wait list, unless nearly everybody else has a decision too."""
    if known is None:
        return 0
    decision = entries["decision"]
    is_accounted_for = (decision != "") | (entries["turns_up"] == 0)
    has_its_end = (decision == Decision.WAITLISTED).any() or is_accounted_for.mean() >= NEARLY_ALL
    if known.has_announced and has_its_end and known.gap not in WITHOUT_WHOLE_LIST:
        return int(decision.isin([Decision.ACCEPTED, Decision.WAITLISTED]).sum())
    return None


def _flow_back(result: DepartmentResult, gave_up: int | None) -> int | None:
    """Somebody who was placed beyond the quota, through a tie, makes up for one who gave up."""
    if result.quota is None or result.placed is None or gave_up is None:
        return None
    return max(result.quota - result.placed + gave_up, 0)
