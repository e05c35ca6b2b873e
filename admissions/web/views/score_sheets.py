"""A department's score sheet, which its committee may load as well as the office."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from admissions.core.errors import Refused
from admissions.imports import uploads
from admissions.imports.corrections import remove_scores
from admissions.models import Upload
from admissions.models.previews import UploadOptions
from admissions.web.department import department_page
from admissions.web.guards import Request, for_everyone, for_office
from admissions.web.queries import requested_scope
from admissions.web.views.uploads import problems_download, upload_page


@for_everyone
def scores(request: Request, department_id: int, year: int) -> HttpResponse:
    scope, pasted, problem = requested_scope(request, department_id, year), request.POST.get("rows", ""), ""
    if request.method == "POST":
        try:
            files = uploads.files_or_pasted(request.FILES.getlist("files"), pasted)
            sent = uploads.receive(files, UploadOptions(year), request.user.email, score_sheet_of=scope.department)
            return redirect("score-sheet", department_id, year, sent.id)
        except Refused as refusal:
            problem = str(refusal)
    context = {
        "pasted": pasted,
        "problem": problem,
        "waiting": scope.score_sheets.filter(state__in=Upload.PENDING).defer("preview"),
        "has_totals": scope.applications.exclude(total=None).exists(),
    }
    return department_page(request, "planner/scores.html", scope, "planner", **context)


@for_everyone
def score_sheet(request: Request, department_id: int, year: int, sheet_id: int) -> HttpResponse:
    return upload_page(
        request, get_object_or_404(requested_scope(request, department_id, year).score_sheets, id=sheet_id)
    )


@for_everyone
def problems(request: Request, department_id: int, year: int, sheet_id: int) -> HttpResponse:
    sheets = requested_scope(request, department_id, year).score_sheets
    return problems_download(request, get_object_or_404(sheets, id=sheet_id))


@require_POST
@for_office
def remove(request: Request, department_id: int, year: int) -> HttpResponse:
    remove_scores(requested_scope(request, department_id, year).department, year, request.user.email)
    messages.success(request, _("The scores have been removed."))
    return redirect("planner", department_id, year)
