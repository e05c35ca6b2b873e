from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.api.base import Office, Plain, View
from admissions.imports import cells, corrections, uploads
from admissions.imports.headers import COLUMNS
from admissions.imports.messages import Problem, spell_out
from admissions.jobs import queue
from admissions.models import Upload
from admissions.models.previews import REMOVALS, UploadOptions


class YearField(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        try:
            return cells.year(str(data))
        except Problem:
            self.fail("invalid")


class OptionsSerializer(Plain):
    year = YearField(required=False, allow_null=True, help_text="ROC or Gregorian, for files that do not say it.")
    institution = serializers.CharField(required=False, allow_blank=True, max_length=200)
    skip_conflicts = serializers.BooleanField(required=False)
    remove = serializers.ChoiceField(REMOVALS, required=False)
    overwrite = serializers.BooleanField(required=False, help_text="Replace values that were corrected by hand.")
    headers = serializers.DictField(child=serializers.ChoiceField(["", *COLUMNS]), required=False)


class NewUploadSerializer(OptionsSerializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)


class UndoSerializer(Plain):
    year = YearField()


class UploadSerializer(serializers.ModelSerializer[Upload]):
    preview = serializers.SerializerMethodField()
    progress = serializers.SerializerMethodField(help_text="The percentage done, and whether a worker is missing.")

    class Meta:
        model = Upload
        fields = ("id", "state", "owner", "created_at", "names", "options", "preview", "progress")

    def get_preview(self, upload: Upload) -> dict[str, Any]:
        return upload.preview and upload.preview | {"messages": spell_out(upload.preview)}

    def get_progress(self, upload: Upload) -> dict[str, Any]:
        job = max(upload.jobs.all(), key=lambda job: job.id)
        return {
            "percent": job.progress,
            "error": job.get_error_display(),
            "stalled": upload.busy and queue.stalled(upload.jobs.all()),
        }


class Uploads(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.ViewSetMixin, View):
    """Send files, poll until `state` is `preview`, confirm, and poll until it is `imported`."""

    permission_classes = [Office]
    queryset = Upload.objects.prefetch_related("jobs").order_by("-id")
    serializer_class = UploadSerializer

    def answer(self, upload: Upload, status: int = 200) -> Response:
        return Response(UploadSerializer(Upload.objects.get(id=upload.id)).data, status=status)

    @extend_schema(request={"multipart/form-data": NewUploadSerializer}, responses={202: UploadSerializer})
    def create(self, request: Request) -> Response:
        data = NewUploadSerializer.read(request.data)
        return self.answer(uploads.receive(data.pop("files"), UploadOptions(**data), self.user.email), 202)

    @extend_schema(request=OptionsSerializer, responses={202: UploadSerializer})
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change the options, and preview again."""
        upload = self.get_object()
        uploads.recheck(upload, UploadOptions(**upload.options | OptionsSerializer.read(request.data)))
        return self.answer(upload, 202)

    @extend_schema(request=None, responses={202: UploadSerializer})
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, pk: str) -> Response:
        uploads.confirm(upload := self.get_object(), self.user.email)
        return self.answer(upload, 202)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def abandon(self, request: Request, pk: str) -> Response:
        queue.abandon(upload := self.get_object())
        return self.answer(upload)

    @extend_schema(request=UndoSerializer)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: str) -> Response:
        """Undo what this upload did to one year, if it is that year's latest."""
        upload = self.get_object()
        corrections.undo(UndoSerializer.read(request.data)["year"], upload.id, self.user.email)
        return self.answer(upload)
