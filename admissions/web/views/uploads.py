"""Upload, preview, confirm."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_htmx.http import HttpResponseClientRefresh
from msgspec.structs import asdict, replace

from admissions.accounts import audit
from admissions.imports import examples, memory, uploads
from admissions.imports.messages import spell_out
from admissions.imports.read.files import SUFFIXES
from admissions.imports.understand.headers import COLUMNS
from admissions.imports.understand.score_sheets import SHEET_COLUMNS
from admissions.jobs import queue
from admissions.models import Answer, HeaderAlias, Upload
from admissions.models.previews import AS_WRITTEN, REMOVALS, Preview, UploadOptions
from admissions.reports.problems import problem_table
from admissions.web.downloads import download, fit_to_upload
from admissions.web.forms import YearField, typed_text
from admissions.web.guards import Request, for_office
from admissions.web.queries import integer_param
from admissions.web.questions import asked_questions, given_answers, given_sheet_headers
from admissions.web.wording import ANSWERS, FILE_KINDS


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
    replace_scores = forms.BooleanField(required=False)
    partial_intake = forms.BooleanField(required=False)
    remove = forms.ChoiceField(choices=[(name, name) for name in REMOVALS], required=False)

    def options(self) -> UploadOptions:
        return UploadOptions(**self.cleaned_data)


class NewUploadForm(UploadForm):
    def clean(self) -> None:
        if not self.files.get("files"):
            raise forms.ValidationError(_("Choose at least one file."))


@for_office
def upload(request: Request, upload_id: int) -> HttpResponse:
    return upload_page(request, get_object_or_404(Upload, id=upload_id))


def upload_page(request: Request, upload: Upload) -> HttpResponse:
    if "abandon" in request.POST:
        uploads.abandon(upload)
        return redirect(request.path)
    form = UploadForm(request.POST or None, initial=asdict(upload.options))
    columns = _chosen_columns(request, upload)
    if form.is_valid():
        _answer_preview(request, upload, form, columns)
        return redirect(request.path)
    if request.htmx and not upload.busy:
        return HttpResponseClientRefresh()
    context = {
        "upload": upload,
        "job": upload.jobs.last(),
        "stalled": upload.busy and queue.stalled(upload.jobs.all()),
        "form": form,
        "headers": columns.items(),
        "questions": asked_questions(upload),
        "columns": [(name, COLUMNS[name]) for name in (SHEET_COLUMNS if upload.department_id else COLUMNS)],
    }
    return render(request, "data/upload.html", context | (_preview_context(upload.preview) if upload.preview else {}))


def _preview_context(preview: Preview) -> dict[str, object]:
    findings = spell_out(preview)
    return {
        "findings": findings,
        "levels": {message.level for message in findings},
        "codes": {message.code for message in findings},
        "has_absent": any(year.absent.choices or year.absent.applicants for year in preview.years),
    }


def _columns_by_header(upload: Upload) -> dict[str, str]:
    """Each distinct header with its column, the unrecognised ones first. Not where one sheet has its own meaning."""
    sheets = [sheet for sheet in upload.preview.sheets if sheet.kind != "ministry"] if upload.preview else []
    columns = {
        meaning.header: meaning.column
        for sheet in sheets
        for meaning in sheet.headers
        if meaning.header not in upload.options.sheet_headers.get(sheet.label, {})
    }
    return dict(sorted(columns.items(), key=lambda pair: bool(pair[1])))


def _chosen_columns(request: Request, upload: Upload) -> dict[str, str]:
    """The same, with whatever the form has just chosen instead."""
    chosen = _columns_by_header(upload)
    for index, header in enumerate(chosen):
        if (column := request.POST.get(f"header-{index}")) in ("", *COLUMNS):
            chosen[header] = str(column)
    return chosen


def _answer_preview(request: Request, upload: Upload, form: UploadForm, columns: dict[str, str]) -> None:
    """Confirming with changed options previews again: nobody imports what they have not seen."""
    shown = _columns_by_header(upload)
    remapped = {header: column for header, column in columns.items() if column != shown[header]}
    options = replace(
        form.options(),
        headers=upload.options.headers | remapped,
        answers=given_answers(upload, request.POST),
        sheet_headers=given_sheet_headers(upload, request.POST),
    )
    if "confirm" in request.POST and options == upload.options:
        uploads.confirm(upload, request.user.email)
    else:
        uploads.recheck(upload, options)


@for_office
def problems(request: Request, upload_id: int) -> HttpResponse:
    return problems_download(request, get_object_or_404(Upload, id=upload_id))


def problems_download(request: Request, upload: Upload) -> HttpResponse:
    audit.record(request.user.email, audit.Action.DOWNLOADED, "problems", upload=upload)
    return download(f"{_('Problem rows')} {upload.id}", "csv", {"": problem_table(upload)})


@for_office
def remembered(request: Request) -> HttpResponse:
    if "answer" in request.POST or "alias" in request.POST:
        rows = Answer.objects if "answer" in request.POST else HeaderAlias.objects
        row = rows.filter(id=integer_param(request, "answer") or integer_param(request, "alias") or 0).first()
        if row:  # or else a colleague has just forgotten it
            meaning = None if "forget" in request.POST else typed_text(request.POST.get("meaning", ""))
            memory.change(row, meaning, request.user.email)
            messages.success(request, _("Saved. It holds from the next upload."))
        return redirect("remembered")
    context = {
        "answers": Answer.objects.order_by("written"),
        "word_meanings": [meaning for meaning in ANSWERS if meaning != AS_WRITTEN],
        "aliases": HeaderAlias.objects.order_by("header", "id"),
        "columns": COLUMNS.items(),
    }
    return render(request, "data/remembered.html", context)


@for_office
def template(request: Request, kind: str, extension: str) -> HttpResponse:
    if kind not in examples.TEMPLATES:
        raise Http404
    return download(kind, extension, {str(FILE_KINDS[kind]): fit_to_upload(examples.template(kind))})
