"""Corrections by hand: a year's quotas, and one applicant's record."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from admissions.accounts import access, audit
from admissions.imports import corrections
from admissions.imports.messages import Problem
from admissions.imports.understand import decisions
from admissions.models import Applicant, Choice, Quota, Year
from admissions.models.steps import AFTER_PLACEMENT, BEFORE_DECISION, LISTING
from admissions.web.forms import (
    ChangesOnly,
    LongSelect,
    QuickHiddenInput,
    QuickNumberInput,
    refusals_shown_on,
    status_of,
)
from admissions.web.guards import Request, for_office
from admissions.web.queries import requested_page

LARGEST_NUMBER = 10**6
DEPARTMENTS_ON_A_PAGE = 40


def _save_corrections(request: Request, year: int, edited: list[ChangesOnly], person: Applicant | None = None) -> bool:
    """False if nothing was submitted, or a form has errors to show."""
    if not (request.POST and edited and all(form.is_valid() for form in edited)):
        return False
    with refusals_shown_on(edited[0]):
        corrections.correct(year, [(form.instance, form.changed_data) for form in edited], request.user.email, person)
        messages.success(request, _("Saved. Later uploads will leave these values alone."))
        return True
    return False


class WithPool(ChangesOnly):
    def clean_pool(self) -> str:
        """As a file's would be read."""
        try:
            return decisions.pool(self.cleaned_data["pool"]) or ""
        except Problem as problem:
            raise forms.ValidationError(Problem(problem.code, self.cleaned_data["pool"]).text) from None


class QuotaForm(ChangesOnly):
    """Emptying the quota removes it."""

    quota = forms.IntegerField(label=gettext_lazy("Quota"), min_value=0, max_value=LARGEST_NUMBER, required=False)

    class Meta:
        model = Quota
        fields = ("quota", "waitlist", "last_reached")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget, field.hidden_widget = QuickNumberInput(field.widget.attrs), QuickHiddenInput


class NewQuotaForm(WithPool):
    """For an extra quota, or for a department that this year does not have yet."""

    quota = forms.IntegerField(label=gettext_lazy("Quota"), min_value=0, max_value=LARGEST_NUMBER)

    class Meta:
        model = Quota
        fields = ("department", "pool", "quota")
        labels = {"department": gettext_lazy("Department")}
        widgets = {"department": LongSelect}

    def __init__(self, request: Request, year: int) -> None:
        super().__init__(request.POST or None, instance=Quota(year=year), prefix="new")
        departments: Any = self.fields["department"]
        departments.queryset = access.visible_departments(request.user).only("name").order_by("name")


@for_office
def quotas(request: Request, year: int) -> HttpResponse:
    get_object_or_404(Year, year=year)
    stored = Quota.objects.filter(year=year)
    regular = {quota.department_id: quota for quota in stored if not quota.pool}
    extra = sorted((quota for quota in stored if quota.pool and quota.quota is not None), key=lambda quota: quota.pool)
    quota_forms: list[ChangesOnly] = []
    page = requested_page(request, list(access.departments_in_use(request.user, year)), DEPARTMENTS_ON_A_PAGE)
    for department in page:
        quota = regular.get(department.id) or Quota(year=year)
        quota.department = department
        quota_forms.append(QuotaForm(request.POST or None, instance=quota, prefix=str(department.id)))
        for quota in (each for each in extra if each.department_id == department.id):
            quota.department = department
            quota_forms.append(QuotaForm(request.POST or None, instance=quota, prefix=f"extra-{quota.id}"))
    new_form = NewQuotaForm(request, year)
    if _save_corrections(request, year, [new_form, *quota_forms]):
        return redirect("year", year)
    context = {"year": year, "tab": "data", "forms": quota_forms, "form": new_form, "page": page}
    return render(request, "data/quotas.html", context, status=status_of(new_form))


class ApplicantForm(ChangesOnly):
    class Meta:
        model = Applicant
        fields = ("name", "location")


class EntryForm(WithPool):
    position = forms.IntegerField(label=gettext_lazy("Position"), min_value=1, max_value=LARGEST_NUMBER, required=False)

    class Meta:
        model = Choice
        fields: tuple[str, ...] = LISTING


class ChoiceForm(EntryForm):
    total = forms.FloatField(label=gettext_lazy("Total score"), min_value=0, max_value=LARGEST_NUMBER, required=False)

    class Meta:
        model = Choice
        fields = (*BEFORE_DECISION, *LISTING, "offered", "enrolled", *AFTER_PLACEMENT)


@for_office
def applicant(request: Request, applicant_id: int) -> HttpResponse:
    person = get_object_or_404(Applicant, id=applicant_id)
    choices = list(person.choices_by_name())
    data = request.POST or None
    person_form = ApplicantForm(data, instance=person)
    choice_forms = [ChoiceForm(data, instance=choice, prefix=str(choice.id)) for choice in choices]
    applications = {choice.department_id: choice for choice in choices if choice.department.institution.ours}
    entry_forms = [
        EntryForm(data, instance=corrections.further_entry(choice), prefix=f"further-{department_id}")
        for department_id, choice in applications.items()
    ]
    if _save_corrections(request, person.year, [person_form, *choice_forms, *entry_forms], person):
        return redirect("edit-applicant", person.id)
    audit.record(request.user.email, audit.Action.VIEWED, "applicant", year=person.year, applicant=person)
    context = {
        "year": person.year,
        "tab": "applicants",
        "person": person,
        "form": person_form,
        "choices": choice_forms,
        "further_entries": entry_forms,
    }
    return render(request, "data/applicant.html", context, status=status_of(person_form))
