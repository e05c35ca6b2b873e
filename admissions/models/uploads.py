from django.db import models
from django.utils.translation import gettext_lazy as _

from admissions.models.applicants import Year
from admissions.models.fields import ResultField
from admissions.models.previews import Preview, UploadOptions


class Upload(models.Model):
    """Files that are previewed and imported together, all or nothing."""

    class State(models.TextChoices):
        CHECKING = "checking", _("Being checked")
        PREVIEW = "preview", _("Waiting for you")
        IMPORTING = "importing", _("Being imported")
        IMPORTED = "imported", _("Imported")
        ABANDONED = "abandoned", _("Abandoned")
        FAILED = "failed", _("Failed")

    PENDING = (State.CHECKING, State.PREVIEW, State.IMPORTING)

    owner = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.TextField(choices=State, default=State.CHECKING)
    names = models.JSONField(default=list)  # of the files, which are deleted once the upload is closed
    options: ResultField[UploadOptions] = ResultField(UploadOptions, quotes_files=True, default=dict)
    preview: ResultField[Preview | None] = ResultField(Preview, optional=True, quotes_files=True, default=dict)

    @property
    def busy(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.IMPORTING)

    def close(self, state: str) -> None:
        self.state = state
        self.save()
        self.files.only("id").delete()


class UploadFile(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.TextField()
    content = models.BinaryField()


class Undo(models.Model):
    """A year as it stood before its latest upload, as compressed JSON."""

    year = models.OneToOneField(Year, models.CASCADE, primary_key=True)
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="+")
    snapshot = models.BinaryField()


class HeaderAlias(models.Model):
    """A header that the office has mapped to one of our columns, or with an empty `column` to none."""

    header = models.TextField(unique=True)
    column = models.TextField(blank=True)
