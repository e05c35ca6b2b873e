from django.db import models
from django.utils.translation import gettext_lazy as _

from admissions.models.applicants import Year
from admissions.models.catalogue import Department
from admissions.models.countries import CountryRecord
from admissions.models.fields import ResultField
from admissions.models.previews import AllMessages, Preview, UploadOptions


class Upload(models.Model):
    """Files that are previewed and imported together, all or nothing. With a `department` and `year`, its score sheet."""

    class State(models.TextChoices):
        CHECKING = "checking", _("Being checked")
        PREVIEW = "preview", _("Waiting for you")
        IMPORTING = "importing", _("Being imported")
        IMPORTED = "imported", _("Imported")
        ABANDONED = "abandoned", _("Abandoned")
        FAILED = "failed", _("Failed")

    PENDING = (State.CHECKING, State.PREVIEW, State.IMPORTING)

    owner = models.TextField(blank=True)
    department = models.ForeignKey(Department, models.PROTECT, null=True, related_name="+")
    year = models.PositiveSmallIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.TextField(choices=State, default=State.CHECKING)
    names = models.JSONField(default=list)  # of the files, which are deleted once the upload is closed
    undone_years = models.JSONField(default=list)
    options: ResultField[UploadOptions] = ResultField(UploadOptions, quotes_files=True, default=dict)
    preview: ResultField[Preview | None] = ResultField(Preview, optional=True, quotes_files=True, default=dict)

    @property
    def busy(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.IMPORTING)

    def close(self, state: str) -> None:
        self.state = state
        self.preview = self.preview.without_samples() if self.preview else None
        self.save()
        if state != self.State.IMPORTED:
            ProblemRows.objects.filter(upload=self).delete()
        self.files.only("id").delete()


class UploadFile(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.TextField()
    content = models.BinaryField()


class ProblemRows(models.Model):
    """All of a preview's messages, of which it holds only the first examples itself."""

    upload = models.OneToOneField(Upload, models.CASCADE, primary_key=True)
    messages: ResultField[AllMessages] = ResultField(AllMessages, quotes_files=True)


class Undo(models.Model):
    """A year as it stood before its latest upload, as compressed JSON, with its `country` if the upload changed that."""

    year = models.OneToOneField(Year, models.CASCADE, primary_key=True)
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="+")
    snapshot = models.BinaryField()
    country: ResultField[CountryRecord | None] = ResultField(CountryRecord, null=True)


class HeaderAlias(models.Model):
    """A header that the office has mapped to one of our columns, or with an empty `column` to none.

    With a `layout` it holds only for sheets with just those headers.
    """

    header = models.TextField()
    layout = models.TextField(blank=True)
    column = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["header", "layout"], name="one_alias_per_layout")]


class Answer(models.Model):
    """A school, a department of ours or a word as files have `written` it, and what the office said that it means."""

    key = models.TextField(unique=True)
    written = models.TextField()
    meaning = models.TextField(blank=True)
