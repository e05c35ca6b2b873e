from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from msgspec import Struct
from msgspec.structs import asdict, replace
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.api.base import Input, Office, View, YearField, respond
from admissions.api.schema import EMPTY_OBJECT, ResultField, answers, schema_of
from admissions.core import formats
from admissions.imports import uploads
from admissions.imports.messages import ReadableMessage, spell_out
from admissions.imports.understand.headers import COLUMNS
from admissions.imports.undo import undo
from admissions.jobs import queue
from admissions.models import Upload
from admissions.models.previews import AS_WRITTEN, REMOVALS, Preview, UploadOptions


class OptionsSerializer(Input):
    year = YearField(required=False, allow_null=True, help_text="ROC or Gregorian, for files that do not say it.")
    institution = serializers.CharField(required=False, allow_blank=True, max_length=200)
    skip_conflicts = serializers.BooleanField(required=False)
    remove = serializers.ChoiceField(REMOVALS, required=False)
    overwrite = serializers.BooleanField(required=False, help_text="Replace values that were corrected by hand.")
    partial_intake = serializers.BooleanField(
        required=False, help_text="A file of those placed with us names only some."
    )
    replace_scores = serializers.BooleanField(required=False, help_text="A score sheet replaces the earlier one whole.")
    headers = serializers.DictField(child=serializers.ChoiceField(["", *COLUMNS]), required=False)
    sheet_headers = serializers.DictField(
        child=serializers.DictField(child=serializers.ChoiceField(["", *COLUMNS])),
        required=False,
        help_text="`headers` for one sheet only, by its file's name and its own, with a space between.",
    )
    answers = serializers.DictField(
        child=serializers.CharField(allow_blank=True, max_length=200),
        required=False,
        help_text=f"What each of the preview's questions has written, with what it means, or `{AS_WRITTEN}`.",
    )


class NewUploadSerializer(OptionsSerializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)


class UndoSerializer(Input):
    year = YearField()


class ReadablePreview(Preview, frozen=True):
    """What importing would do, or did, with its messages in words. A `blocked` upload cannot be confirmed."""

    messages: tuple[ReadableMessage, ...]  # type: ignore[assignment]


class AllProblems(Struct, frozen=True):
    """The preview's messages with all of their rows."""

    messages: tuple[ReadableMessage, ...]


class UploadProgress(Struct, frozen=True):
    """Of the latest check or import. It is `stalled` while no worker is there to do it."""

    percent: int
    error: str
    stalled: bool


class UploadSerializer(serializers.ModelSerializer[Upload]):
    names = serializers.ListField(child=serializers.CharField())
    undone_years = serializers.ListField(child=serializers.IntegerField())
    options = ResultField(UploadOptions)
    preview = serializers.SerializerMethodField()
    progress = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = ("id", "state", "owner", "created_at", "names", "undone_years", "options", "preview", "progress")

    @extend_schema_field({"anyOf": [schema_of(ReadablePreview), EMPTY_OBJECT]})
    def get_preview(self, upload: Upload) -> object:
        if upload.preview is None:
            return {}
        in_words = replace(ReadablePreview(**asdict(upload.preview)), messages=tuple(spell_out(upload.preview)))
        return formats.to_plain(in_words)

    @extend_schema_field(schema_of(UploadProgress))
    def get_progress(self, upload: Upload) -> object:
        job = max(upload.jobs.all(), key=lambda job: job.id)  # they are prefetched
        stalled = upload.busy and queue.stalled(upload.jobs.all())
        return formats.to_plain(UploadProgress(job.progress, job.get_error_display(), stalled))


class UploadSteps(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.ViewSetMixin, View):
    serializer_class = UploadSerializer

    def respond_with_upload(self, upload: Upload, status: int = 200) -> Response:
        return Response(UploadSerializer(Upload.objects.get(id=upload.id)).data, status=status)

    @extend_schema(request=OptionsSerializer, responses={202: UploadSerializer})
    def partial_update(self, request: Request, **path: Any) -> Response:
        """Change the options, and preview again."""
        upload = self.get_object()
        uploads.recheck(upload, replace(upload.options, **OptionsSerializer.read_changes(request.data)))
        return self.respond_with_upload(upload, 202)

    @extend_schema(request=None, responses={202: UploadSerializer})
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, **path: Any) -> Response:
        upload = self.get_object()
        uploads.confirm(upload, self.user.email)
        return self.respond_with_upload(upload, 202)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def abandon(self, request: Request, **path: Any) -> Response:
        upload = self.get_object()
        uploads.abandon(upload)
        return self.respond_with_upload(upload)

    @extend_schema(responses=answers(AllProblems))
    @action(detail=True)
    def problems(self, request: Request, **path: Any) -> Response:
        return respond(AllProblems(tuple(uploads.problem_rows(self.get_object()))))


class Uploads(UploadSteps):
    """Send files, poll until `state` is `preview`, confirm, and poll until it is `imported`."""

    permission_classes = [Office]
    queryset = Upload.objects.prefetch_related("jobs").order_by("-id")

    @extend_schema(request={"multipart/form-data": NewUploadSerializer}, responses={202: UploadSerializer})
    def create(self, request: Request) -> Response:
        options = NewUploadSerializer.read(request.data)
        files = options.pop("files")
        return self.respond_with_upload(uploads.receive(files, UploadOptions(**options), self.user.email), 202)

    @extend_schema(request=UndoSerializer)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **path: Any) -> Response:
        """Undo what this upload did to one year, if it is that year's latest."""
        upload = self.get_object()
        undo(UndoSerializer.read(request.data)["year"], upload.id, self.user.email)
        return self.respond_with_upload(upload)
