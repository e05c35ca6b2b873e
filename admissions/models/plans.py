from django.db import models

from admissions.models.applicants import Applicant
from admissions.models.catalogue import Department


class Plan(models.Model):
    """A committee's order of merit: the first `accepted` are accepted and the next `waitlisted` wait-listed.

    `version` goes up with each save, and a save that started from an older one is refused.
    """

    department = models.ForeignKey(Department, models.PROTECT, related_name="plans")
    year = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=100)
    author = models.TextField()
    saved_at = models.DateTimeField(auto_now=True)
    version = models.PositiveIntegerField(default=1)
    accepted = models.PositiveIntegerField()
    waitlisted = models.PositiveIntegerField()
    certainty = models.PositiveSmallIntegerField(default=95)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(certainty__range=(1, 99)), name="certainty_range")]


class PlanEntry(models.Model):
    plan = models.ForeignKey(Plan, models.CASCADE, related_name="entries", db_index=False)
    applicant = models.ForeignKey(Applicant, models.CASCADE, related_name="plan_entries")
    place = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["plan", "applicant"], name="one_place_per_applicant"),
            models.UniqueConstraint(fields=["plan", "place"], name="one_applicant_per_place"),
        ]
