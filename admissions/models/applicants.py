import unicodedata

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from admissions.models.base import one_of
from admissions.models.catalogue import Department
from admissions.models.site import Site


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
    """`corrected` names the fields, separated by spaces, that were set by hand and that uploads leave alone."""

    corrected = models.TextField(blank=True)

    class Meta:
        abstract = True


class Spelling(models.Model):
    """A department's name as one year's files wrote it."""

    year = models.PositiveSmallIntegerField()
    department = models.ForeignKey(Department, models.CASCADE, related_name="spellings")
    institution_name = models.TextField()
    department_name = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["year", "department"], name="one_spelling_per_year")]


class Quota(Correctable):
    year = models.PositiveSmallIntegerField()
    department = models.ForeignKey(Department, models.PROTECT, related_name="quotas")
    quota = models.PositiveIntegerField(_("Quota"))
    waitlist = models.PositiveIntegerField(_("Wait list length"), null=True, blank=True)
    last_reached = models.PositiveIntegerField(_("Last position reached"), null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["year", "department"], name="one_quota_per_year")]


class Applicant(Correctable):
    year = models.PositiveSmallIntegerField()
    number = models.TextField(_("Exam number"))
    name = models.TextField(_("Name"), blank=True)
    location = models.TextField(_("Exam location"), blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["year", "number"], name="one_applicant_per_number"),
            models.CheckConstraint(condition=~Q(number=""), name="applicant_has_number"),
        ]

    def __str__(self) -> str:
        return f"{self.number} {self.name}".strip()

    @staticmethod
    def matching(search: str, path: str = "") -> Q:
        """Those with `search` in their exam number or name. From another model, `path` leads here: "applicant__"."""
        half_width = unicodedata.normalize("NFKC", search)
        return Q(**{f"{path}number__icontains": half_width}) | Q(**{f"{path}name__icontains": search})


class Choice(Correctable):
    """One line of an applicant's list. Empty and null mean not known yet. `year` repeats the applicant's."""

    year = models.PositiveSmallIntegerField()
    applicant = models.ForeignKey(Applicant, models.CASCADE, related_name="choices", db_index=False)
    department = models.ForeignKey(Department, models.PROTECT, related_name="choices", db_index=False)
    decision = models.TextField(_("Decision"), choices=Decision, blank=True)
    position = models.PositiveIntegerField(_("Position"), null=True, blank=True)
    pool = models.TextField(_("Extra quota"), blank=True)
    offered = models.BooleanField(_("Offered a seat"), null=True)
    enrolled = models.BooleanField(_("Enrolled"), null=True)

    class Meta:
        indexes = [models.Index(fields=["year", "department"])]
        constraints = [
            models.UniqueConstraint(fields=["applicant", "department"], name="one_choice_per_department"),
            models.UniqueConstraint(fields=["applicant"], condition=Q(enrolled=True), name="enrolled_once"),
            one_of("decision", Decision, "choice_decision", blank=True),
            models.CheckConstraint(condition=Q(position__gte=1), name="positions_start_at_one"),
            models.CheckConstraint(
                condition=~Q(enrolled=True) | ~(Q(decision="rejected") | Q(offered=False)),
                name="enrolled_was_offered",
                violation_error_message=_(
                    "An applicant can enrol in one place only, and only where they were offered a seat."
                ),
            ),
        ]
