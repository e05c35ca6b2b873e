from django.db import models
from django.utils.translation import gettext_lazy as _

from admissions.models.applicants import Applicant
from admissions.models.catalogue import Department


class CallNote(models.Model):
    """What a caller heard from an applicant. It is personal data, and never an input to a model."""

    class Topic(models.TextChoices):
        PAYMENT = "payment"
        OFFER = "offer"

    class Heard(models.TextChoices):
        COMING = "coming", _("Coming")
        UNSURE = "unsure", _("Unsure")
        ELSEWHERE = "elsewhere", _("Going elsewhere")
        NO_ANSWER = "no_answer", _("No answer")

    year = models.PositiveSmallIntegerField(db_index=True)
    department = models.ForeignKey(Department, models.PROTECT, related_name="+")
    applicant = models.ForeignKey(Applicant, models.CASCADE, related_name="+")
    topic = models.TextField(choices=Topic)
    heard = models.TextField(choices=Heard)
    caller = models.TextField()
    called_at = models.DateTimeField(auto_now_add=True)


class CallBudget(models.Model):
    """How many `calls` a committee has said that it can make."""

    year = models.PositiveSmallIntegerField()
    department = models.ForeignKey(Department, models.PROTECT, related_name="+")
    calls = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["year", "department"], name="one_call_budget_per_year")]
