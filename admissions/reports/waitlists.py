"""One department's wait list beside its main rivals'."""

from msgspec import Struct

from admissions.models import Year
from admissions.models.countries import Waitlist
from admissions.reports.rivals import competition_in
from admissions.runs.known import known_of
from admissions.runs.scope import Scope
from admissions.seats.waitlists import simulated_waitlists, waitlists_of

MAIN_RIVALS = 8


class DepartmentWaitlists(Struct, frozen=True):
    """The `rivals` are other universities' departments, those that share most applicants first. They need the whole country."""

    own: Waitlist | None
    rivals: tuple[Waitlist, ...]


def _may_be_shown(scope: Scope) -> bool:
    """Not under Merit first, and not once the depths are facts."""
    return scope.ranking is not None and not known_of(scope.year).is_settled(scope.department.id, "")


def simulated_waitlist(scope: Scope) -> Waitlist | None:
    """Only the run's own, which is there at once."""
    rows = simulated_waitlists(scope.run) if scope.run else []
    own = next((row for row in rows if row.department_id == scope.department.id), None)
    return own if own and _may_be_shown(scope) else None


def department_waitlists(scope: Scope) -> DepartmentWaitlists:
    if scope.run is None or not _may_be_shown(scope):
        return DepartmentWaitlists(None, ())
    by_id = {row.department_id: row for row in waitlists_of(scope.run, with_rivals=True)}
    competition = competition_in(Year.objects.get(year=scope.year), scope.department.id)
    most_shared_first = sorted(competition.rivals if competition else (), key=lambda rival: -rival.shared)
    rivals = [row for rival in most_shared_first if (row := by_id.get(rival.rival_id)) and not row.ours]
    return DepartmentWaitlists(by_id.get(scope.department.id), tuple(rivals[:MAIN_RIVALS]))
