import unicodedata
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from admissions.models.base import one_of
from admissions.models.catalogue import Department
from admissions.models.site import Site
from admissions.models.steps import CONTRADICTIONS


class Decision(models.TextChoices):
    ACCEPTED = "accepted", _("Accepted")
    WAITLISTED = "waitlisted", _("Wait-listed")
    REJECTED = "rejected", _("Rejected")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class Year(models.Model):
    """`input_revision` ignores changes to outcomes, which never move that year's own scores."""

    year = models.PositiveSmallIntegerField(primary_key=True)
    revision = models.PositiveIntegerField(default=0)
    input_revision = models.PositiveIntegerField(default=0)
    anonymous = models.BooleanField(default=False)

    @classmethod
    def record_change(cls, year: int, of_inputs: bool = True) -> None:
        """Note that a year's data changed, so that runs and reports made before can tell."""
        revision = Site.advance()
        changes = {"revision": revision, "input_revision": revision} if of_inputs else {"revision": revision}
        cls.objects.update_or_create(year=year, defaults=changes)


class Correctable(models.Model):
    """`corrected` names the fields, separated by spaces, that were set by hand or approved, and that uploads leave alone."""

    corrected = models.TextField(blank=True)

    class Meta:
        abstract = True

    def mark_corrected(self, *fields: str) -> None:
        self.corrected = " ".join(sorted({*self.corrected.split(), *fields}))

    def unmark_corrected(self, field: str) -> None:
        self.corrected = " ".join(mark for mark in self.corrected.split() if mark != field)

    def validate_constraints(self, exclude: Any = None) -> None:
        """Left to `imports.corrections`, which knows what else is being changed and says it in plain words."""


class Spelling(models.Model):
    """A department's name as one year's files wrote it."""

    year = models.PositiveSmallIntegerField()
    department = models.ForeignKey(Department, models.CASCADE, related_name="spellings")
    institution_name = models.TextField()
    department_name = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["year", "department"], name="one_spelling_per_year")]


class Quota(Correctable):
    """The seats of one of a department's lists. A `quota` of None was removed by hand, and stays so that it stays removed."""

    year = models.PositiveSmallIntegerField()
    department = models.ForeignKey(Department, models.PROTECT, related_name="quotas")
    pool = models.TextField(_("Extra quota"), blank=True)
    quota = models.PositiveIntegerField(_("Quota"), null=True, blank=True)
    waitlist = models.PositiveIntegerField(_("Wait list length"), null=True, blank=True)
    last_reached = models.PositiveIntegerField(_("Last position reached"), null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["year", "department", "pool"], name="one_quota_per_list")]

    @classmethod
    def in_force(cls) -> models.QuerySet[Quota]:
        return cls.objects.filter(quota__isnull=False)


class Applicant(Correctable):
    year = models.PositiveSmallIntegerField()
    number = models.TextField(_("Exam number"))
    name = models.TextField(_("Name"), blank=True)
    location = models.TextField(_("Exam location"), blank=True)
    high_school = models.TextField(_("High school"), blank=True, db_default="")
    grades = models.TextField(_("Exam grades"), blank=True, db_default="")  # as models/named_scores.py writes them

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["year", "number"], name="one_applicant_per_number"),
            models.CheckConstraint(condition=~Q(number=""), name="applicant_has_number"),
        ]

    def __str__(self) -> str:
        return f"{self.number} {self.name}".strip()

    def choices_by_name(self) -> models.QuerySet[Choice]:
        """Ours first. By name, so that they cannot pass for the applicant's own order, which nobody here knows."""
        order = "-department__institution__ours", "department__institution__name", "department__name", "pool"
        return self.choices.select_related("department__institution").order_by(*order)

    @staticmethod
    def matching(search: str, path: str = "") -> Q:
        """Those with every word of `search` in their exam number or name. From another model, `path` leads here: "applicant__"."""
        matches = Q()
        for word in search.split():
            half_width = unicodedata.normalize("NFKC", word)
            matches &= Q(**{f"{path}number__icontains": half_width}) | Q(**{f"{path}name__icontains": word})
        return matches


class Choice(Correctable):
    """One line of an applicant's list, or one for each of that department's lists that they stand on.

    Empty and null mean not known yet. `year` repeats the applicant's, and `enrolled` is the central placement.
    """

    year = models.PositiveSmallIntegerField()
    applicant = models.ForeignKey(Applicant, models.CASCADE, related_name="choices", db_index=False)
    department = models.ForeignKey(Department, models.PROTECT, related_name="choices", db_index=False)
    paid = models.BooleanField(_("Paid"), null=True)
    attended = models.BooleanField(_("Attended"), null=True)
    total = models.FloatField(_("Total score"), null=True, blank=True)
    tie_breaks = models.TextField(_("Tie-breaks"), blank=True, db_default="")  # as models/named_scores.py writes them
    decision = models.TextField(_("Decision"), choices=Decision, blank=True)
    position = models.PositiveIntegerField(_("Position"), null=True, blank=True)
    pool = models.TextField(_("Extra quota"), blank=True)
    offered = models.BooleanField(_("Offered a seat"), null=True)
    enrolled = models.BooleanField(_("Enrolled"), null=True)
    gave_up = models.BooleanField(_("Gave up"), null=True)
    registered = models.BooleanField(_("Registered"), null=True)

    class Meta:
        indexes = [models.Index(fields=["year", "department"])]
        constraints = [
            models.UniqueConstraint(fields=["applicant", "department", "pool"], name="one_choice_per_list"),
            models.UniqueConstraint(fields=["applicant"], condition=Q(enrolled=True), name="enrolled_once"),
            one_of("decision", Decision, "choice_decision", blank=True),
            models.CheckConstraint(condition=Q(position__gte=1), name="positions_start_at_one"),
            models.CheckConstraint(condition=Q(total__gte=0), name="totals_start_at_zero"),
            *(contradiction.constraint() for contradiction in CONTRADICTIONS),
        ]
