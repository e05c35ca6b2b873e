"""The office's review of departments, test sites and links between years."""

from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from admissions.catalogue import review, taiwan
from admissions.catalogue.names import key
from admissions.imports import limits
from admissions.imports.cells import tidy
from admissions.models import Applicant, Department, Institution, Link, Place, Source
from admissions.web.base import Request, for_office, number, page_of
from admissions.web.forms import ChangesOnly
from modeling.market import TRAITS


@for_office
def departments(request: Request) -> HttpResponse:
    """Without a search, those whose field was inferred or is unknown. Most applicants first."""
    counts, search = review.applications(), key(request.GET.get("q", ""))
    found = Department.objects.select_related("institution").defer("given", "corrected")
    if "ours" in request.GET:
        found = found.filter(institution__ours=True)
    elif not search:
        found = found.filter(source__in=[Source.INFERRED, Source.UNKNOWN])
    rows = [
        (d, counts.get(d.id, 0))
        for d in found
        if (search in key(d.institution.name) + d.key if search else d.id in counts)
    ]
    context = {
        "tab": "ours" if "ours" in request.GET else "review",
        "page": page_of(request, sorted(rows, key=lambda row: (-row[1], row[0].id))),
        "catalogued": Department.objects.filter(source=Source.CATALOGUE).exists(),
    }
    return render(request, "catalogue/departments.html", context)


class TraitsForm(ChangesOnly):
    class Meta:
        model = Department
        fields = TRAITS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in TRAITS:
            self.fields[name].widget.attrs["list"] = f"known-{name}"


@for_office
def department(request: Request, department_id: int) -> HttpResponse:
    department = get_object_or_404(Department, id=department_id)
    form = TraitsForm(request.POST or None, instance=department)
    if form.is_valid():
        # Saving a guess unchanged says that it is right.
        confirmed = ["subdomain"] * (department.source == Source.INFERRED)
        changes = {name: tidy(getattr(department, name))[: limits.TEXT] for name in [*form.changed_data, *confirmed]}
        review.correct_traits(department, changes, request.user.email)
        messages.success(request, _("Saved. Later uploads will leave these values alone."))
        return redirect("catalogue-department", department.id)
    context = {
        "department": department,
        "form": form,
        "known": {
            name: Department.objects.exclude(**{name: ""}).values_list(name, flat=True).distinct().order_by(name)
            for name in TRAITS[:4]
        },
        "spellings": department.spellings.order_by("year"),
        "others": department.institution.departments.exclude(id=department.id)
        .filter(spellings__isnull=False)
        .distinct()
        .order_by("name"),
        "links": department.earlier_links.select_related("earlier"),
    }
    return render(request, "catalogue/department.html", context)


@for_office
def places(request: Request) -> HttpResponse:
    if county := tidy(request.POST.get("county", ""))[: limits.TEXT]:
        review.correct_place(
            get_object_or_404(Place, id=number(request, "place")),
            taiwan.county_of(county) or county,
            request.user.email,
        )
        return redirect(request.get_full_path())
    counts = dict(Applicant.objects.values_list("location").annotate(Count("id")).order_by())
    rows = [(place, counts[place.name]) for place in Place.objects.all() if place.name in counts]
    rows.sort(key=lambda row: (row[0].source not in (Source.UNKNOWN, Source.INFERRED), -row[1]))
    return render(
        request,
        "catalogue/places.html",
        {"tab": "places", "page": page_of(request, rows), "counties": list(taiwan.COUNTIES)},
    )


@for_office
def links(request: Request) -> HttpResponse:
    if request.method == "POST":
        _change_links(request)
        messages.success(request, _("Saved. It takes effect in the next run."))
        return redirect("links")
    pairs, school_pairs = review.suggestions()
    schools = Institution.objects.select_related("successor").order_by("name")
    context = {
        "tab": "links",
        "page": page_of(request, pairs, 25),
        "school_pairs": school_pairs,
        "links": Link.objects.select_related("earlier__institution", "later").order_by("-id"),
        "schools": schools,
        "merged": [school for school in schools if school.successor],
    }
    return render(request, "catalogue/links.html", context)


def _change_links(request: Request) -> None:
    def posted(model: Any, name: str) -> Any:
        return get_object_or_404(model, id=number(request, name))

    if "unlink" in request.POST:
        review.unlink(posted(Link, "unlink"), request.user.email)
    elif "school" in request.POST:
        later = posted(Institution, "successor") if request.POST.get("successor") else None
        review.link_schools(posted(Institution, "school"), later, request.user.email)
    else:
        review.link(posted(Department, "earlier"), posted(Department, "later"), request.user.email)
