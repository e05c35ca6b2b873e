from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from admissions.api.base import Office, View
from admissions.api.uploads import OptionsSerializer, UploadSerializer, UploadSteps
from admissions.imports import uploads
from admissions.imports.corrections import remove_scores
from admissions.models import Upload
from admissions.models.previews import UploadOptions


class NewScoreSheetSerializer(OptionsSerializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    rows = serializers.CharField(default="", trim_whitespace=False, help_text="In place of files: the sheet as text.")


class ScoreSheets(UploadSteps):
    """One department's score sheet, ranks or plain order. It takes the same steps as any upload, and changes nothing else."""

    queryset = Upload.objects.none()  # for the schema
    lookup_url_kwarg = "sheet_id"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Upload]:
        return self.scope().score_sheets.prefetch_related("jobs")

    @extend_schema(
        request={"multipart/form-data": NewScoreSheetSerializer, "application/json": NewScoreSheetSerializer},
        responses={202: UploadSerializer},
    )
    def create(self, request: Request, **path: Any) -> Response:
        scope, data = self.scope(), NewScoreSheetSerializer.read_changes(request.data)
        files = uploads.files_or_pasted(data.pop("files", []), data.pop("rows", ""))
        options = UploadOptions(**data | {"year": scope.year})
        return self.respond_with_upload(
            uploads.receive(files, options, self.user.email, score_sheet_of=scope.department), 202
        )


class RemoveScores(View):
    """Remove the department's totals and tie-breaks."""

    permission_classes = [Office]

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **path: Any) -> Response:
        scope = self.scope()
        remove_scores(scope.department, scope.year, self.user.email)
        return Response(status=204)
