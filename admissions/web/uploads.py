"""Upload, preview, confirm."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from admissions.core.errors import Refused
from admissions.imports import examples, uploads
from admissions.imports.files import SUFFIXES
from admissions.imports.headers import COLUMNS
from admissions.imports.messages import spell_out
from admissions.jobs import queue
from admissions.models import Upload
from admissions.models.previews import REMOVALS, UploadOptions
from admissions.web.base import Request, download, for_office
from admissions.web.forms import YearField

KINDS = {
    "choices": gettext_lazy("Choice lists"),
    "placements": gettext_lazy("Placements"),
    "quotas": gettext_lazy("Quotas"),
    "programmes": gettext_lazy("Catalogue of departments"),
    "ministry": gettext_lazy("The Ministry's catalogue"),
}


class UploadForm(forms.Form):
    accept = ",".join(SUFFIXES)
    year = YearField(required=False, help_text=gettext_lazy("Only if the files do not say it: 2024 or 113."))
    institution = forms.CharField(
        label=gettext_lazy("Our university"),
        required=False,
        max_length=200,
        help_text=gettext_lazy("Only the first time, if there is no quotas file."),
    )
    skip_conflicts = forms.BooleanField(required=False)
    overwrite = forms.BooleanField(required=False)
    remove = forms.ChoiceField(choices=[(name, name) for name in REMOVALS], required=False)


def _options(request: Request, headers: dict[str, str]) -> UploadOptions:
    form = UploadForm(request.POST)
    if not form.is_valid():
        raise Refused(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return UploadOptions(**form.cleaned_data, headers=headers)


@require_POST
@for_office
def receive(request: Request) -> HttpResponse:
    if not (files := request.FILES.getlist("files")):
        raise Refused(_("Choose at least one file."))
    return redirect("upload", uploads.receive(files, _options(request, {}), request.user.email).id)


def _headers(upload: Upload) -> dict[str, str]:
    """Each distinct header with its column, the unrecognised ones first."""
    found = {
        header: column
        for sheet in upload.preview.get("sheets", [])
        if sheet["kind"] != "ministry"
        for header, column in sheet["headers"]
    }
    return dict(sorted(found.items(), key=lambda pair: bool(pair[1])))


@for_office
def upload(request: Request, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload, id=upload_id)
    if request.method == "POST":
        _answer(request, upload)
        return redirect("upload", upload.id)
    if request.htmx and not upload.busy:
        return HttpResponseClientRefresh()
    job = upload.jobs.last()
    found = spell_out(upload.preview)
    context: dict[str, Any] = {
        "upload": upload,
        "job": job,
        "stalled": upload.busy and queue.stalled(upload.jobs.all()),
        "found": found,
        "levels": {message["level"] for message in found},
        "codes": {message["code"] for message in found},
        "sheets": [sheet | {"kind": KINDS.get(sheet["kind"], "")} for sheet in upload.preview.get("sheets", [])],
        "absent": any(any(year["absent"].values()) for year in upload.preview.get("years", [])),
        "headers": _headers(upload).items(),
        "columns": [(name, label) for name, (label, _headers) in COLUMNS.items()],
        "form": UploadForm(initial=upload.options),
    }
    return render(request, "data/upload.html", context)


def _answer(request: Request, upload: Upload) -> None:
    """Confirming with changed options previews again: nobody imports what they have not seen."""
    if "abandon" in request.POST:
        queue.abandon(upload)
        return
    chosen = {
        header: request.POST.get(f"header-{i}", column) for i, (header, column) in enumerate(_headers(upload).items())
    }
    mapped = {
        header: column
        for header, column in chosen.items()
        if column != _headers(upload)[header] and column in ("", *COLUMNS)
    }
    options = _options(request, upload.options["headers"] | mapped)
    if "confirm" in request.POST and options == UploadOptions(**upload.options):
        uploads.confirm(upload, request.user.email)
    else:
        uploads.recheck(upload, options)


@for_office
def template(request: Request, kind: str, extension: str) -> HttpResponse:
    if kind not in examples.TEMPLATES:
        raise Http404
    return download(kind, extension, {str(KINDS[kind]): examples.template(kind)})
