"""Responsible use: the audit log, erasure, and keeping model outputs back until merit is settled."""

import django_filters
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from admissions.accounts import audit
from admissions.models import Applicant, AuditEntry, Site
from admissions.operations import erasure
from admissions.web.guards import Request, for_admin, for_office
from admissions.web.queries import filtered, search_box
from admissions.web.tables.people import AuditTable
from admissions.web.wording import AUDIT_SUBJECTS

PAGE_SIZE = 100


class AuditFilter(django_filters.FilterSet):
    q = search_box(gettext_lazy("Email, name or exam number"), "search_entries")
    action = django_filters.ChoiceFilter(
        label=gettext_lazy("Action"), choices=AuditEntry.Action.choices, empty_label=gettext_lazy("All actions")
    )

    def search_entries(self, entries: QuerySet[AuditEntry], _filter_name: str, search: str) -> QuerySet[AuditEntry]:
        return audit.search_entries(entries, search)


@for_admin
def log(request: Request) -> HttpResponse:
    entries = AuditEntry.objects.select_related("department", "applicant", "upload").defer("upload__preview")
    filters = AuditFilter(request.GET, entries.order_by("-id"))
    table = AuditTable(filtered(filters)).paged(request, PAGE_SIZE)
    return render(request, "people/log.html", {"filters": filters.form, "table": table})


@require_POST
@for_office
@transaction.atomic
def merit_first(request: Request) -> HttpResponse:
    site = Site.lock()
    site.merit_first = request.POST.get("merit_first") == "on"
    site.save()
    subject = "merit first" if site.merit_first else "merit first off"
    audit.record(request.user.email, audit.Action.MANAGED, subject)
    messages.success(request, AUDIT_SUBJECTS[subject])
    return redirect("data")


@require_POST
@for_office
def erase(request: Request, applicant_id: int) -> HttpResponse:
    applicant = get_object_or_404(Applicant, id=applicant_id)
    erasure.erase(applicant, request.user.email)
    messages.success(
        request,
        _("The applicant has been erased. Remove them from your files too, or the next upload brings them back."),
    )
    return redirect("applicants", applicant.year)
