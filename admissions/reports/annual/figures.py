"""One year's funnel and seats, for each department and added up. What is not wholly known is None, and so is any sum of it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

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


class _Steps(NamedTuple):
    """How many of a department's applications got how far. `listed` is of its regular list, as far as that is loaded."""

    screened: int = 0
    paid: int | None = 0
    attended: int | None = 0
    listed: int | None = 0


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
    steps_of = _count_steps(year)
    depths = depths_reached(list(Department.objects.filter(institution__ours=True).select_related("institution")), year)

    figures = {}
    for result in regular:
        department_id = result.department_id
        steps, its_list = steps_of.get(department_id, _Steps()), known.by_list.get((department_id, ""))
        nobody_was_placed = result.placed == 0
        gave_up = 0 if nobody_was_placed else result.gave_up
        on_extra_lists = [each.placed for each in extra if each.department_id == department_id]
        figures[department_id] = Figures(
            screened=steps.screened,
            paid=steps.paid,
            attended=steps.attended,
            listed=_listed_if_whole(steps, its_list),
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


def _count_steps(year: int) -> dict[int, _Steps]:
    """By id, for each of our departments that has applicants."""
    ours = Choice.objects.filter(year=year, department__institution__ours=True).annotate(turns_up=TURNS_UP)
    steps = "paid", "attended", "total", "turns_up"
    rows = bulk.read(ours, "department", "applicant", "pool", "decision", *steps).astype(dict.fromkeys(steps, float))
    applications = rows.sort_values("pool").drop_duplicates(["department", "applicant"])
    department, turns_up, paid = applications["department"], applications["turns_up"], applications["paid"]

    def count_if_whole(answers: pd.Series, is_loaded: pd.Series) -> dict[int, int]:
        is_whole = is_loaded.groupby(department).any() & answers.notna().groupby(department).all()
        return answers.groupby(department).sum()[is_whole].astype(int).to_dict()

    # Whoever came has paid, whatever was noted before.
    have_paid = count_if_whole(paid.mask(turns_up == 1, 1), is_loaded=paid.notna())
    have_attended = count_if_whole(turns_up, is_loaded=applications[["attended", "total"]].notna().any(axis=1))
    listed = _count_listed(rows[rows["pool"] == ""])
    return {
        each: _Steps(screened, have_paid.get(each), have_attended.get(each), listed.get(each))
        for each, screened in department.value_counts().to_dict().items()
    }


def _count_listed(entries: pd.DataFrame) -> dict[int, int]:
    """A list of the accepted alone says nothing of the wait list, unless nearly everybody else has a decision too."""
    department, decision = entries["department"], entries["decision"]
    is_accounted_for = (decision != "") | (entries["turns_up"] == 0)
    has_wait_list = (decision == Decision.WAITLISTED).groupby(department).any()
    has_its_end = has_wait_list | (is_accounted_for.groupby(department).mean() >= NEARLY_ALL)
    return decision.isin([Decision.ACCEPTED, Decision.WAITLISTED]).groupby(department).sum()[has_its_end].to_dict()


def _listed_if_whole(steps: _Steps, known: KnownList | None) -> int | None:
    if known is None:
        return 0
    return steps.listed if known.has_announced and known.gap not in WITHOUT_WHOLE_LIST else None


def _flow_back(result: DepartmentResult, gave_up: int | None) -> int | None:
    """Somebody who was placed beyond the quota, through a tie, makes up for one who gave up."""
    if result.quota is None or result.placed is None or gave_up is None:
        return None
    return max(result.quota - result.placed + gave_up, 0)
