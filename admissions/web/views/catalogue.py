"""The office's review of departments, test sites and links between years."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Model
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from admissions.catalogue import review, taiwan
from admissions.catalogue.names import key
from admissions.imports.messages import Problem
from admissions.imports.understand import cells
from admissions.models import Applicant, Department, Institution, Link, Place, Source
from admissions.web.formatting import subdomain_name
from admissions.web.forms import ChangesOnly, refusals_shown_on, status_of, typed_text
from admissions.web.guards import Request, for_office
from admissions.web.queries import integer_param, requested_page
from admissions.web.tables.base import PAGE_SIZE
from admissions.web.tables.data import CatalogueRow, CatalogueTable, source_of_field
from modeling.market import TRAITS

TO_REVIEW = (Source.INFERRED, Source.UNKNOWN)
FREE_TEXT_TRAITS = ("college", "city")
SUGGESTIONS_ON_A_PAGE = 25


@for_office
def departments(request: Request) -> HttpResponse:
    """Without a search, those with applicants whose field was inferred or is unknown. Most applicants first."""
    applications = review.applications_by_department()
    search = key(request.GET.get("q", ""))
    only_ours = "ours" in request.GET

    candidates = Department.objects.select_related("institution").defer("given", "corrected")
    if only_ours:
        candidates = candidates.filter(institution__ours=True)
    elif not search:
        candidates = candidates.filter(source__in=TO_REVIEW)

    def is_wanted(department: Department) -> bool:
        return search in key(department.institution.name) + department.key if search else department.id in applications

    rows = [CatalogueRow(each, applications.get(each.id, 0)) for each in candidates if is_wanted(each)]
    rows.sort(key=lambda row: (-row.applications, row.department.id))
    context = {
        "tab": "ours" if only_ours else "review",
        "table": CatalogueTable(rows).paged(request),
        "catalogued": Department.objects.filter(source=Source.CATALOGUE).exists(),
    }
    return render(request, "catalogue/departments.html", context)


class TraitsForm(ChangesOnly):
    """The domain is not here, since it follows the subdomain."""

    subdomain = forms.ChoiceField(label=gettext_lazy("Subdomain"), required=False)

    class Meta:
        model = Department
        fields = tuple(trait for trait in TRAITS if trait != "domain")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in FREE_TEXT_TRAITS:
            self.fields[name].widget.attrs["list"] = f"known-{name}"
        # A catalogue of the office's own may have other subdomains than the Ministry's.
        catalogued = Department.objects.filter(source=Source.CATALOGUE).values_list("subdomain", flat=True).distinct()
        codes = sorted({"", *taiwan.SUBDOMAINS, *catalogued, self.instance.subdomain})
        subdomain: Any = self.fields["subdomain"]
        subdomain.choices = [(code, subdomain_name(code)) for code in codes]

    def clean_city(self) -> str:
        try:
            return cells.city(self.cleaned_data["city"]) or ""
        except Problem as problem:
            raise forms.ValidationError(Problem(problem.code, self.cleaned_data["city"]).text) from None


def _known_values(trait: str) -> list[str]:
    return list(Department.objects.exclude(**{trait: ""}).values_list(trait, flat=True).distinct().order_by(trait))


@for_office
def department(request: Request, department_id: int) -> HttpResponse:
    department = get_object_or_404(Department, id=department_id)
    form = TraitsForm(request.POST or None, instance=department)
    if form.is_valid():
        corrected = list(form.changed_data)
        if department.source == Source.INFERRED:  # saving a guess unchanged says that it is right
            corrected.append("subdomain")
        changes = {trait: getattr(department, trait) for trait in corrected}
        review.correct_traits(department, changes, request.user.email)
        messages.success(request, _("Saved. Later uploads will leave these values alone."))
        return redirect("catalogue-department", department.id)
    others = department.institution.departments.exclude(id=department.id).filter(spellings__isnull=False)
    context = {
        "department": department,
        "source": source_of_field(department),
        "form": form,
        "known": {trait: _known_values(trait) for trait in FREE_TEXT_TRAITS},
        "spellings": department.spellings.order_by("year"),
        "others": others.distinct().order_by("name"),
        "links": department.earlier_links.select_related("earlier"),
    }
    return render(request, "catalogue/department.html", context)


def _posted[Row: Model](request: Request, model: type[Row], name: str) -> Row:
    return get_object_or_404(model, id=integer_param(request, name))


@for_office
def places(request: Request) -> HttpResponse:
    """Test sites, those to review first and then by their number of applicants."""
    if county := typed_text(request.POST.get("county", "")):
        review.correct_place(_posted(request, Place, "place"), taiwan.county_of(county) or county, request.user.email)
        return redirect(request.get_full_path())
    applicants = dict(Applicant.objects.values_list("location").annotate(Count("id")).order_by())
    in_use = [place for place in Place.objects.all() if place.name in applicants]
    in_use.sort(key=lambda place: (place.source not in TO_REVIEW, -applicants[place.name]))
    page = requested_page(request, [(place, applicants[place.name]) for place in in_use], PAGE_SIZE)
    return render(request, "catalogue/places.html", {"tab": "places", "page": page, "counties": list(taiwan.COUNTIES)})


@for_office
def links(request: Request) -> HttpResponse:
    submitted = forms.Form(request.POST or None)
    question = None
    if submitted.is_valid():
        with refusals_shown_on(submitted):
            try:
                _change_links(request)
            except review.BothAreLive as doubt:
                question = str(doubt)
            else:
                messages.success(request, _("Saved. It takes effect in the next run."))
                return redirect("links")
    suggestions = review.suggestions()
    schools = Institution.objects.select_related("successor").order_by("name")
    context = {
        "tab": "links",
        "form": submitted,
        "question": question,
        "earlier_id": integer_param(request, "school"),
        "later_id": integer_param(request, "successor"),
        "page": requested_page(request, suggestions.departments, SUGGESTIONS_ON_A_PAGE),
        "school_pairs": suggestions.schools,
        "links": Link.objects.select_related("earlier__institution", "later").order_by("-id"),
        "schools": schools,
        "merged": [school for school in schools if school.successor],
    }
    return render(request, "catalogue/links.html", context, status=status_of(submitted))


def _change_links(request: Request) -> None:
    actor = request.user.email
    if "unlink" in request.POST:
        review.unlink(_posted(request, Link, "unlink"), actor)
    elif "school" in request.POST:
        later = _posted(request, Institution, "successor") if request.POST.get("successor") else None
        review.link_schools(_posted(request, Institution, "school"), later, actor, "confirmed" in request.POST)
    else:
        review.link(_posted(request, Department, "earlier"), _posted(request, Department, "later"), actor)
