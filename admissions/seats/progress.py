"""How far each committee has come."""

from datetime import datetime
from typing import Literal, cast, get_args

from msgspec import Struct, field

from admissions.accounts.merit_first import ScoreCount, count_scores
from admissions.models import Choice, Department, Plan, Roster
from admissions.runs.known import known_of

# Those that the office must act on come first.
Stage = Literal["submitted", "not_started", "scored", "planned", "returned", "reopened", "loaded", "approved"]
STAGES: tuple[Stage, ...] = get_args(Stage)


class CommitteeProgress(Struct, frozen=True):
    """`stage` is the state of its latest `roster`. Without one, the office may have `loaded` its decisions from a file.

    Of its applicants who are `still_in`, being neither absent nor withdrawn, `scored` have a total.
    """

    department_id: int = field(name="id")
    department_name: str = field(name="department")
    stage: Stage
    scored: int
    still_in: int
    roster_id: int | None = field(name="roster")
    changed_at: datetime | None


def progress_of(year: int) -> list[CommitteeProgress]:
    """Of every department with applicants."""
    known = known_of(year)
    department_ids = list({each.department_id for each in known.lists})
    announced = {each.department_id for each in known.regular if each.has_announced}
    counts = count_scores(Choice.objects.filter(year=year, department__in=department_ids))
    latest = {roster.department_id: roster for roster in Roster.objects.filter(year=year).order_by("id")}
    planned = dict(Plan.current().filter(year=year).order_by("saved_at").values_list("department", "saved_at"))

    rows = []
    for department_id, name in Department.objects.filter(id__in=department_ids).values_list("id", "name"):
        count, roster = counts.get((department_id, year), ScoreCount(0, 0)), latest.get(department_id)
        stage: Stage = "scored" if count.is_loaded else "not_started"
        changed_at = planned.get(department_id)
        if roster:
            stage, changed_at = cast(Stage, roster.state), roster.answered_at or roster.submitted_at
        elif department_id in announced:
            stage = "loaded"
        elif changed_at:
            stage = "planned"
        rows.append(CommitteeProgress(department_id, name, stage, *count, roster.id if roster else None, changed_at))
    return sorted(rows, key=lambda row: (STAGES.index(row.stage), row.department_name))
