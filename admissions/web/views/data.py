"""The office's years: what they hold, and who is in them."""

import django_filters
from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from admissions.accounts import audit
from admissions.core.calendar import local_year
from admissions.core.errors import Refused
from admissions.imports import uploads
from admissions.imports.undo import undo as undo_upload
from admissions.models import Applicant, Choice, Institution, Site, Undo, Upload, Year
from admissions.operations import erasure
from admissions.reports.exports import export_choices
from admissions.reports.first_day import public_files
from admissions.reports.years import year_statuses
from admissions.web.downloads import download, fit_to_upload
from admissions.web.forms import YearField, refusals_shown_on, status_of
from admissions.web.guards import Request, for_office
from admissions.web.queries import filtered, integer_param, search_box
from admissions.web.tables.data import ApplicantsTable, UploadsTable, YearDepartmentsTable, YearsTable
from admissions.web.views.uploads import NewUploadForm

RECENT_UPLOADS = 10


@for_office
def data(request: Request) -> HttpResponse:
    """Also where files are sent."""
    form = NewUploadForm(request.POST, request.FILES) if request.method == "POST" else NewUploadForm()
    if form.is_valid():
        with refusals_shown_on(form):
            upload = uploads.receive(request.FILES.getlist("files"), form.options(), request.user.email)
            return redirect("upload", upload.id)
    context = {
        "years": YearsTable(year_statuses(list(Year.objects.order_by("-year")))),
        "uploads": UploadsTable(list(Upload.objects.defer("preview").order_by("-id")[:RECENT_UPLOADS])),
        "form": form,
        "site": Site.get(),
    }
    return render(request, "data/index.html", context, status=status_of(form))


@for_office
def first_day(request: Request) -> HttpResponse:
    has_institution = Institution.objects.filter(ours=True).exists()
    return render(
        request,
        "data/first_day.html",
        {"files": public_files(), "form": NewUploadForm(), "has_institution": has_institution},
    )


class StripForm(forms.Form):
    confirm = YearField(required=False)


@for_office
def year(request: Request, year: int) -> HttpResponse:
    """Also where the year is stripped."""
    get_object_or_404(Year, year=year)
    status, *earlier = year_statuses(list(Year.objects.filter(year__lte=year).order_by("-year")))
    is_past = status.known.is_over or Year.objects.filter(year__gt=year).exists()
    strip_form = StripForm(request.POST or None)
    if strip_form.is_valid():
        with refusals_shown_on(strip_form):
            if strip_form.cleaned_data["confirm"] != year:
                raise Refused(_("Type the year to confirm."))
            erasure.strip_year(year, request.user.email)
            return redirect("year", year)
    context = {
        "status": status,
        "past_years": [each for each in ([status] if is_past else []) + earlier if each.with_applicants],
        "year": year,
        "tab": "data",
        "table": YearDepartmentsTable(status.departments, year=year),
        "undo": Undo.objects.filter(year=year)
        .select_related("upload")
        .defer("snapshot", "country", "upload__preview")
        .first(),
        "strip_form": strip_form,
    }
    return render(request, "data/year.html", context, status=status_of(strip_form))


@require_POST
@for_office
def undo(request: Request, year: int) -> HttpResponse:
    undo_upload(year, integer_param(request, "upload") or 0, request.user.email)
    messages.success(request, _("The upload has been undone."))
    return redirect("year", year) if Year.objects.filter(year=year).exists() else redirect("data")


@for_office
def choices_download(request: Request, year: int) -> HttpResponse:
    """CSV only: a workbook of a whole year takes ten times as long to write."""
    get_object_or_404(Year, year=year)
    response = download(
        f"{_('Choice lists')} {local_year(year)}", "csv", {str(year): fit_to_upload(export_choices(year))}
    )
    audit.record(request.user.email, audit.Action.DOWNLOADED, "choices", year=year)
    return response


class ApplicantFilter(django_filters.FilterSet):
    q = search_box(
        gettext_lazy("Exam number or name"), lambda people, _name, search: people.filter(Applicant.matching(search))
    )


@for_office
def applicants(request: Request, year: int) -> HttpResponse:
    get_object_or_404(Year, year=year)
    people = Applicant.objects.filter(year=year).order_by("number")
    if not request.GET.get("q"):  # those kept only for an old run or plan can still be found, to be erased
        people = people.filter(Exists(Choice.objects.filter(applicant=OuterRef("id"))))
    filters = ApplicantFilter(request.GET, people)
    table = ApplicantsTable(filtered(filters)).paged(request)
    audit.record(request.user.email, audit.Action.VIEWED, "applicants", year=year)
    context = {"year": year, "tab": "applicants", "filters": filters.form, "table": table}
    return render(request, "data/applicants.html", context)
