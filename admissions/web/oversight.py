"""Responsible use: the audit log, erasure, and keeping model outputs back until merit is settled."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from admissions import privacy
from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.models import Applicant, AuditEntry, Site, Year
from admissions.web.base import Request, for_admin, for_office, page_of
from admissions.web.overview import TITLES

SUBJECTS = TITLES | {
    "ranking": gettext_lazy("Ranking"),
    "rankings": gettext_lazy("Ranking"),
    "applicant": gettext_lazy("Applicant"),
    "applicants": gettext_lazy("Applicants"),
    "choices": gettext_lazy("Choice lists"),
    "forecast": gettext_lazy("Forecast"),
    "planner": gettext_lazy("Seat planner"),
    "rivals": gettext_lazy("Rivals"),
    "workings": gettext_lazy("Workings"),
    "names": gettext_lazy("Names and exam numbers"),
    "backup": gettext_lazy("Backup"),
    "merit first": gettext_lazy("Merit first: on"),
    "merit first off": gettext_lazy("Merit first: off"),
}


@for_admin
def log(request: Request) -> HttpResponse:
    entries = AuditEntry.objects.select_related("department", "applicant").order_by("-id")
    if action := request.GET.get("action"):
        entries = entries.filter(action=action)
    if search := request.GET.get("q", "").strip():
        entries = entries.filter(actor__icontains=search) | entries.filter(applicant__number=search)
    page = page_of(request, entries, 100)
    rows = [(entry, SUBJECTS.get(entry.subject, entry.subject)) for entry in page]
    return render(request, "people/log.html", {"page": page, "rows": rows, "actions": AuditEntry.Action.choices})


@require_POST
@for_office
@transaction.atomic
def merit_first(request: Request) -> HttpResponse:
    site = Site.lock()
    site.merit_first = request.POST.get("merit_first") == "on"
    site.save()
    audit.record(request.user.email, audit.Action.MANAGED, "merit first" if site.merit_first else "merit first off")
    messages.success(request, SUBJECTS["merit first" if site.merit_first else "merit first off"])
    return redirect("data")


@require_POST
@for_office
def erase(request: Request, applicant_id: int) -> HttpResponse:
    applicant = get_object_or_404(Applicant, id=applicant_id)
    privacy.erase(applicant, request.user.email)
    messages.success(
        request,
        _("The applicant has been erased. Remove them from your files too, or the next upload brings them back."),
    )
    return redirect("applicants", applicant.year)


@require_POST
@for_office
def anonymise(request: Request, year: int) -> HttpResponse:
    if request.POST.get("confirm", "").strip() != str(get_object_or_404(Year, year=year).year):
        raise Refused(_("Type the year to confirm."))
    privacy.anonymise(year, request.user.email)
    return redirect("year", year)
