"""A submitted roster, to be signed (錄取名冊) or posted (榜單). Neither has a probability or a level."""

from django.db.models import F
from django.utils.translation import gettext as _
from msgspec import Struct, field
from msgspec.structs import asdict

from admissions.core.errors import Refused
from admissions.models import Decision, Roster
from admissions.models.plans import ListSummary

MASK = "○"


class NoticeRow(Struct, frozen=True):
    number: str = field(name="applicant")
    name: str
    decision: str
    position: int | None


class RosterRow(NoticeRow, frozen=True):
    """`remark` is `tied` for the last seat (增額), `absent`, `withdrawn`, `unplaced` or empty."""

    place: int | None
    total: float | None
    tie_breaks: str
    remark: str


class RosterList(ListSummary, frozen=True):
    """Everybody on one list, in their order of merit."""

    rows: tuple[RosterRow, ...]


class NoticeList(Struct, frozen=True):
    """The accepted and the wait-listed of one list, with their names masked."""

    pool: str
    rows: tuple[NoticeRow, ...]


def lists_of(roster: Roster) -> list[RosterList]:
    rows: dict[str, list[RosterRow]] = {summary.pool: [] for summary in roster.summaries.lists}
    entries = roster.entries.annotate(number=F("applicant__number"), name=F("applicant__name"))
    in_order = entries.order_by(F("place").asc(nulls_last=True), "number")
    for pool, *values in in_order.values_list("pool", *RosterRow.__struct_fields__):
        rows[pool].append(RosterRow(*values))
    return [RosterList(**asdict(summary), rows=tuple(rows[summary.pool])) for summary in roster.summaries.lists]


def notice_of(roster: Roster) -> list[NoticeList]:
    if roster.state != Roster.State.APPROVED:
        raise Refused(_("Only an approved list can be posted."))
    return [
        NoticeList(
            each.pool,
            tuple(
                NoticeRow(row.number, masked(row.name), row.decision, row.position)
                for row in each.rows
                if row.decision in (Decision.ACCEPTED, Decision.WAITLISTED)
            ),
        )
        for each in lists_of(roster)
    ]


def masked(name: str) -> str:
    """王○明, 歐○○明, and of two characters 王○."""
    if len(name) <= 2:
        return name[:-1] + MASK if name else ""
    return name[0] + MASK * (len(name) - 2) + name[-1]
