"""The office's years: what they hold, and corrections by hand."""

import unicodedata

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from admissions.accounts import audit
from admissions.imports import corrections
from admissions.models import Applicant, Choice, Quota, Site, Undo, Upload, Year
from admissions.reports import exports, tables, years
from admissions.runs.scope import departments_in
from admissions.web.base import Request, download, for_office, number, page_of
from admissions.web.forms import ChangesOnly
from admissions.web.uploads import UploadForm


@for_office
def data(request: Request) -> HttpResponse:
    uploads = Upload.objects.defer("preview").order_by("-id")[:10]
    return render(
        request,
        "data/index.html",
        {"years": years.statuses(), "uploads": uploads, "form": UploadForm(), "site": Site.get()},
    )


@for_office
def year(request: Request, year: int) -> HttpResponse:
    if not (found := years.statuses(year)):
        raise Http404
    context = {
        "status": found[0],
        "year": year,
        "tab": "data",
        "departments": tables.records(found[0].departments),
        "undo": Undo.objects.filter(year=year).select_related("upload").defer("snapshot", "upload__preview").first(),
    }
    return render(request, "data/year.html", context)


@require_POST
@for_office
def undo(request: Request, year: int) -> HttpResponse:
    corrections.undo(year, number(request, "upload") or 0, request.user.email)
    messages.success(request, _("The upload has been undone."))
    return redirect("year", year) if Year.objects.filter(year=year).exists() else redirect("data")


@for_office
def choices_download(request: Request, year: int) -> HttpResponse:
    """CSV only: a workbook of a whole year takes ten times as long to write."""
    response = download(f"choices {year}", "csv", {str(get_object_or_404(Year, year=year).year): exports.choices(year)})
    audit.record(request.user.email, audit.Action.DOWNLOADED, "choices", year=year)
    return response


class QuotaForm(ChangesOnly):
    """Emptying the quota removes the row."""

    quota = forms.IntegerField(label=gettext_lazy("Quota"), min_value=0, max_value=10**6, required=False)

    class Meta:
        model = Quota
        fields = ("quota", "waitlist", "last_reached")


@for_office
def quotas(request: Request, year: int) -> HttpResponse:
    get_object_or_404(Year, year=year)
    stored = {quota.department_id: quota for quota in Quota.objects.filter(year=year)}
    rows = [
        (
            d,
            QuotaForm(
                request.POST or None, instance=stored.get(d.id, Quota(year=year, department=d)), prefix=str(d.id)
            ),
        )
        for d in departments_in(request.user, year)
    ]
    if request.POST and all(form.is_valid() for _department, form in rows):
        corrections.correct(
            year, [(form.instance, form.changed_data) for _department, form in rows], request.user.email
        )
        messages.success(request, _("Saved. Later uploads will leave these values alone."))
        return redirect("year", year)
    return render(request, "data/quotas.html", {"year": year, "tab": "data", "rows": rows})


@for_office
def applicants(request: Request, year: int) -> HttpResponse:
    found = Applicant.objects.filter(year=get_object_or_404(Year, year=year).year).order_by("number")
    if search := request.GET.get("q", "").strip():
        found = found.filter(Q(number__icontains=unicodedata.normalize("NFKC", search)) | Q(name__icontains=search))
    audit.record(request.user.email, audit.Action.VIEWED, "applicants", year=year)
    return render(request, "data/applicants.html", {"year": year, "tab": "applicants", "page": page_of(request, found)})


class ApplicantForm(ChangesOnly):
    class Meta:
        model = Applicant
        fields = ("name", "location")


class ChoiceForm(ChangesOnly):
    position = forms.IntegerField(label=gettext_lazy("Position"), min_value=1, max_value=10**6, required=False)

    class Meta:
        model = Choice
        fields = ("decision", "position", "pool", "offered", "enrolled")


@for_office
def applicant(request: Request, applicant_id: int) -> HttpResponse:
    person = get_object_or_404(Applicant, id=applicant_id)
    choices = person.choices.select_related("department__institution").order_by(
        "department__institution__name", "department__name"
    )
    every: list[ChangesOnly] = [ApplicantForm(request.POST or None, instance=person)]
    every += [ChoiceForm(request.POST or None, instance=choice, prefix=str(choice.id)) for choice in choices]
    if request.POST and all(form.is_valid() for form in every):
        corrections.correct(
            person.year, [(form.instance, form.changed_data) for form in every], request.user.email, person
        )
        messages.success(request, _("Saved. Later uploads will leave these values alone."))
        return redirect("edit-applicant", person.id)
    audit.record(request.user.email, audit.Action.VIEWED, "applicant", year=person.year, applicant=person)
    context = {"year": person.year, "tab": "applicants", "person": person, "form": every[0], "choices": every[1:]}
    return render(request, "data/applicant.html", context)
