"""What the views share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import pandas as pd
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django_htmx.middleware import HtmxDetails

from admissions.accounts import access
from admissions.core.errors import Refused
from admissions.models import User
from admissions.reports import tables
from admissions.runs.scope import Scope, departments_in

NOT_MERIT = _(
    "Enrolment probability is the chance that an applicant enrols here if offered a seat. It is no measure of merit."
)
View = Callable[..., HttpResponse]


class Request(HttpRequest):
    user: User
    htmx: HtmxDetails


def _open_to(allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
            if not allowed(request.user):
                raise PermissionDenied
            try:
                return view(request, *args, **kwargs)
            except Refused as refusal:
                back = request.headers.get("Referer", "")
                if request.method != "POST" or not url_has_allowed_host_and_scheme(back, request.get_host()):
                    return render(request, "refused.html", {"reason": refusal}, status=409)
                messages.error(request, str(refusal))
                return redirect(back)

        return guarded

    return decorate


for_everyone, for_office, for_admin = _open_to(lambda user: True), _open_to(access.is_office), _open_to(access.is_admin)


def number(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query or the form; anything else there is no page of ours."""
    value = request.GET.get(name) or request.POST.get(name)
    if value and not (value.isascii() and value.isdigit() and len(value) < 10):
        raise Http404
    return int(value) if value else None


def scope_of(request: Request, department_id: int, year: int) -> Scope:
    return Scope.of(request.user, department_id, year, number(request, "run"), request.GET.get("method", ""))


def department_page(request: Request, template: str, scope: Scope, status: int = 200, **context: Any) -> HttpResponse:
    """A page under a department's heading, with the ways to its other years and to the person's other departments."""
    kept = request.GET.copy()
    for name in set(kept) - {"run", "method"}:
        del kept[name]
    context |= {
        "scope": scope,
        "keep": f"?{kept.urlencode()}" if kept else "",
        "not_merit": NOT_MERIT,
        "departments": departments_in(request.user, scope.year).values("id", "name"),
        "years": scope.department.spellings.order_by("-year").values_list("year", flat=True),
    }
    return render(request, template, context, status=status)


def unranked(request: Request, scope: Scope, tab: str) -> HttpResponse:
    return department_page(request, "department/unranked.html", scope, tab=tab, applications=scope.applications.count())


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def download(name: str, extension: str, sheets: dict[str, pd.DataFrame], note: str = "") -> HttpResponse:
    """CSV, which takes the first sheet, has the byte-order mark without which Excel garbles Chinese."""
    if extension == "csv":
        table = tables.labelled(next(iter(sheets.values())))
        response = HttpResponse(
            "\ufeff" + tables.to_csv(table.assign(**{note: ""}) if note else table), "text/csv; charset=utf-8"
        )
    elif extension == "xlsx":
        content = tables.to_xlsx({title: tables.labelled(frame) for title, frame in sheets.items()}, note)
        response = HttpResponse(content, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
    else:
        raise Http404
    response["Content-Disposition"] = content_disposition_header(True, f"{name.replace('/', '-')}.{extension}") or ""
    return response
