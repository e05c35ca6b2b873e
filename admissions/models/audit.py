from django.db import models
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from admissions.models.applicants import Applicant
from admissions.models.catalogue import Department
from admissions.models.fields import ResultField
from admissions.models.uploads import Upload


class Fact(Struct, frozen=True, omit_defaults=True):
    """One thing that an action set: `what` is now `value`, having been `before`. `of` names the row that it belongs to.

    `what` is a column's name or a key of `web.wording.AUDIT_FACTS`. No fact holds an applicant's name or number.
    """

    what: str
    value: str
    before: str | None = None
    of: str = ""


class AuditDetails(Struct, frozen=True):
    facts: tuple[Fact, ...] = ()


class AuditEntry(models.Model):
    """`actor` and `person`, to whom it was done, are email addresses, so that they outlive the accounts.

    The applicant and the upload are references, so that erasure reaches them.
    """

    class Action(models.TextChoices):
        VIEWED = "viewed", _("Viewed")
        DOWNLOADED = "downloaded", _("Downloaded")
        UPLOADED = "uploaded", _("Uploaded")
        CORRECTED = "corrected", _("Corrected")
        UNDID = "undid", _("Undid an upload")
        TRAINED = "trained", _("Started a run")
        CANCELLED = "cancelled", _("Cancelled a run")
        PUBLISHED = "published", _("Published")
        PLANNED = "planned", _("Saved a plan")
        SUBMITTED = "submitted", _("Submitted a list")
        APPROVED = "approved", _("Approved a list")
        RETURNED = "returned", _("Returned a list")
        REOPENED = "reopened", _("Reopened a list")
        CALLED = "called", _("Noted a call")
        ERASED = "erased", _("Erased")
        DELETED = "deleted", _("Deleted")
        RESTORED = "restored", _("Restored")
        MANAGED = "managed", _("Changed access")

    at = models.DateTimeField(auto_now_add=True)
    actor = models.TextField(blank=True)
    action = models.TextField(choices=Action)
    subject = models.TextField(blank=True)
    details: ResultField[AuditDetails] = ResultField(AuditDetails, default=dict)
    person = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    department = models.ForeignKey(Department, models.SET_NULL, null=True, related_name="+")
    applicant = models.ForeignKey(Applicant, models.SET_NULL, null=True, related_name="+")
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="+")
