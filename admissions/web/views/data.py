"""The office's years: what they hold, and corrections by hand."""

import django_filters
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from admissions.accounts import access, audit
from admissions.core.errors import Refused
from admissions.imports import corrections, uploads
from admissions.imports.undo import undo as undo_upload
from admissions.models import Applicant, Choice, Quota, Site, Undo, Upload, Year
from admissions.operations import erasure
from admissions.reports.exports import export_choices
from admissions.reports.years import year_statuses
from admissions.web.downloads import download, fit_to_upload
from admissions.web.forms import ChangesOnly, refusals_shown_on, status_of
from admissions.web.guards import Request, for_office
from admissions.web.queries import filtered, integer_param, search_box
from admissions.web.tables.data import ApplicantsTable, UploadsTable, YearDepartmentsTable, YearsTable
from admissions.web.views.uploads import NewUploadForm

RECENT_UPLOADS = 10
LARGEST_NUMBER = 10**6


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


class StripForm(forms.Form):
    confirm = forms.CharField(required=False)


@for_office
def year(request: Request, year: int) -> HttpResponse:
    """Also where the year is stripped."""
    [status] = year_statuses([get_object_or_404(Year, year=year)])
    strip_form = StripForm(request.POST or None)
    if strip_form.is_valid():
        with refusals_shown_on(strip_form):
            if strip_form.cleaned_data["confirm"] != str(year):
                raise Refused(_("Type the year to confirm."))
            erasure.strip_year(year, request.user.email)
            return redirect("year", year)
    context = {
        "status": status,
        "year": year,
        "tab": "data",
        "table": YearDepartmentsTable(status.departments, year=year),
        "undo": Undo.objects.filter(year=year).select_related("upload").defer("snapshot", "upload__preview").first(),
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
    response = download(f"choices {year}", "csv", {str(year): fit_to_upload(export_choices(year))})
    audit.record(request.user.email, audit.Action.DOWNLOADED, "choices", year=year)
    return response


def _save_corrections(request: Request, year: int, edited: list[ChangesOnly], person: Applicant | None = None) -> bool:
    """False if nothing was submitted, or a form has errors to show."""
    if not (request.POST and edited and all(form.is_valid() for form in edited)):
        return False
    with refusals_shown_on(edited[0]):
        corrections.correct(year, [(form.instance, form.changed_data) for form in edited], request.user.email, person)
        messages.success(request, _("Saved. Later uploads will leave these values alone."))
        return True
    return False


class QuotaForm(ChangesOnly):
    """Emptying the quota removes the row."""

    quota = forms.IntegerField(label=gettext_lazy("Quota"), min_value=0, max_value=LARGEST_NUMBER, required=False)

    class Meta:
        model = Quota
        fields = ("quota", "waitlist", "last_reached")


@for_office
def quotas(request: Request, year: int) -> HttpResponse:
    get_object_or_404(Year, year=year)
    stored = {quota.department_id: quota for quota in Quota.objects.filter(year=year).select_related("department")}
    quota_forms: list[ChangesOnly] = []
    for department in access.departments_in_use(request.user, year):
        quota = stored.get(department.id) or Quota(year=year, department=department)
        quota_forms.append(QuotaForm(request.POST or None, instance=quota, prefix=str(department.id)))
    if _save_corrections(request, year, quota_forms):
        return redirect("year", year)
    return render(request, "data/quotas.html", {"year": year, "tab": "data", "forms": quota_forms})


class ApplicantFilter(django_filters.FilterSet):
    q = search_box(
        gettext_lazy("Exam number or name"), lambda people, _name, search: people.filter(Applicant.matching(search))
    )


@for_office
def applicants(request: Request, year: int) -> HttpResponse:
    get_object_or_404(Year, year=year)
    filters = ApplicantFilter(request.GET, Applicant.objects.filter(year=year).order_by("number"))
    table = ApplicantsTable(filtered(filters)).paged(request)
    audit.record(request.user.email, audit.Action.VIEWED, "applicants", year=year)
    context = {"year": year, "tab": "applicants", "filters": filters.form, "table": table}
    return render(request, "data/applicants.html", context)


class ApplicantForm(ChangesOnly):
    class Meta:
        model = Applicant
        fields = ("name", "location")


class ChoiceForm(ChangesOnly):
    position = forms.IntegerField(label=gettext_lazy("Position"), min_value=1, max_value=LARGEST_NUMBER, required=False)

    class Meta:
        model = Choice
        fields = ("decision", "position", "pool", "offered", "enrolled")


@for_office
def applicant(request: Request, applicant_id: int) -> HttpResponse:
    person = get_object_or_404(Applicant, id=applicant_id)
    by_name = "department__institution__name", "department__name"
    person_form = ApplicantForm(request.POST or None, instance=person)
    choice_forms = [
        ChoiceForm(request.POST or None, instance=choice, prefix=str(choice.id))
        for choice in person.choices.select_related("department__institution").order_by(*by_name)
    ]
    if _save_corrections(request, person.year, [person_form, *choice_forms], person):
        return redirect("edit-applicant", person.id)
    audit.record(request.user.email, audit.Action.VIEWED, "applicant", year=person.year, applicant=person)
    context = {"year": person.year, "tab": "applicants", "person": person, "form": person_form, "choices": choice_forms}
    return render(request, "data/applicant.html", context, status=status_of(person_form))
