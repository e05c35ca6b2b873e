"""What committees try out and save, and the lists that they submit."""

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from admissions.models.applicants import Applicant, Decision
from admissions.models.catalogue import Department
from admissions.models.fields import ResultField
from admissions.models.statements import Statement

USUAL_CERTAINTY = 95


class OrderBasis(models.TextChoices):
    """What an order of merit follows."""

    SCORES = "scores", _("The order follows the total scores, and then the tie-breaks.")
    RANKS = "ranks", _("The order follows the ranks that were given, and no scores.")
    ROWS = "order", _("The order is the plain one that was given, with no scores or ranks.")
    DECISIONS = "decisions", _("The order follows the decisions that the office loaded, and no scores.")


class Order(Struct, frozen=True):
    """Places in an order of merit, by pool and then by exam number. A pool with none of its own goes by the regular list's."""

    basis: OrderBasis
    places: dict[str, dict[str, int]]

    def of_pool(self, pool: str) -> dict[str, int]:
        return self.places.get(pool) or self.places.get("", {})


class Cut(Struct, frozen=True):
    """Where one list ends: at a `cutoff` if there are scores, else after so many `waitlisted`, else where Seatwise suggests.

    `accepted` is null for as many as the quota. Either length grows to take in a tie.
    """

    pool: str = ""
    accepted: int | None = None
    waitlisted: int | None = None
    cutoff: float | None = None


class Draft(Struct, frozen=True):
    """What a committee chooses: a cut for each list, and in percent how sure a suggestion must be of filling the quota."""

    cuts: tuple[Cut, ...] = ()
    certainty: int = USUAL_CERTAINTY

    def cut_of(self, pool: str) -> Cut:
        return next((cut for cut in self.cuts if cut.pool == pool), Cut(pool))


class Plan(models.Model):
    """A saved draft. One that follows the scores follows them as they are now; any other keeps its order in its entries.

    `version` goes up with each save, and a save that started from an older one is refused. What it replaces is kept as
    a row that is an earlier `version_of` it.
    """

    department = models.ForeignKey(Department, models.PROTECT, related_name="plans")
    year = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=100)
    author = models.TextField()
    by_committee = models.BooleanField(default=False)
    saved_at = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField(default=1)
    version_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="earlier_versions")
    basis = models.TextField(choices=OrderBasis, default=OrderBasis.ROWS)
    draft: ResultField[Draft] = ResultField(Draft, default=dict)

    @classmethod
    def current(cls) -> models.QuerySet[Plan]:
        return cls.objects.filter(version_of=None)

    @property
    def title(self) -> str:
        return self.name or gettext("Plan %(number)s") % {"number": self.version_of_id or self.id}

    @property
    def versions(self) -> models.QuerySet[Plan]:
        """Itself and the earlier ones, newest first."""
        return Plan.objects.filter(Q(id=self.id) | Q(version_of=self)).order_by("-version")

    @property
    def regular_cut(self) -> Cut:
        return self.draft.cut_of("")


class PlanEntry(models.Model):
    plan = models.ForeignKey(Plan, models.CASCADE, related_name="entries", db_index=False)
    applicant = models.ForeignKey(Applicant, models.CASCADE, related_name="plan_entries")
    pool = models.TextField(blank=True)
    place = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["plan", "applicant", "pool"], name="one_place_on_each_list")]


class ListSummary(Struct, frozen=True):
    """One of a department's lists. `tied` of the `accepted` are beyond its seats, since they tie for the last (增額)."""

    pool: str
    quota: int | None
    cutoff: float | None
    accepted: int
    tied: int
    waitlisted: int


class ListSummaries(Struct, frozen=True):
    lists: tuple[ListSummary, ...]


# A department has one such roster a year: the one that counts, which the office can approve, return or reopen.
LIVE_STATES = ["submitted", "approved"]


class Roster(models.Model):
    """A department's lists (錄取名冊) as they were submitted, and what the office made of them."""

    class State(models.TextChoices):
        SUBMITTED = "submitted", _("Waiting for approval")
        APPROVED = "approved", _("Approved")
        RETURNED = "returned", _("Returned")
        REOPENED = "reopened", _("Reopened")
        REPLACED = "replaced", _("Replaced by a later list")

    department = models.ForeignKey(Department, models.PROTECT, related_name="rosters")
    year = models.PositiveSmallIntegerField()
    plan = models.ForeignKey(Plan, models.SET_NULL, null=True, related_name="rosters")
    plan_version = models.PositiveIntegerField()
    basis = models.TextField(choices=OrderBasis)
    summaries: ResultField[ListSummaries] = ResultField(ListSummaries)
    state = models.TextField(choices=State, default=State.SUBMITTED)
    submitted_by = models.TextField()
    submitted_at = models.DateTimeField(auto_now_add=True)
    answered_by = models.TextField(blank=True)
    answered_at = models.DateTimeField(null=True)
    note = models.TextField(blank=True)
    statement = models.ForeignKey(Statement, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["department", "year"], condition=Q(state__in=LIVE_STATES), name="one_live_roster"
            )
        ]

    @property
    def is_live(self) -> bool:
        return self.state in LIVE_STATES

    @classmethod
    def is_locked(cls, department_id: int, year: int) -> bool:
        return cls.objects.filter(department=department_id, year=year, state=cls.State.APPROVED).exists()


class RosterEntry(models.Model):
    """One applicant on one list. `remark` is `tied` for the last seat, or says why they have no place in the order."""

    roster = models.ForeignKey(Roster, models.CASCADE, related_name="entries", db_index=False)
    applicant = models.ForeignKey(Applicant, models.CASCADE, related_name="roster_entries")
    pool = models.TextField(blank=True)
    place = models.PositiveIntegerField(null=True)
    total = models.FloatField(null=True)
    tie_breaks = models.TextField(blank=True)
    decision = models.TextField(choices=Decision)
    position = models.PositiveIntegerField(null=True)
    remark = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["roster", "applicant", "pool"], name="once_on_each_list")]
