"""What a request asks for. Whatever makes no sense there is no page of ours."""

from collections.abc import Container
from typing import Any

import django_filters
from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils.functional import Promise

from admissions.runs.scope import Scope
from admissions.web.guards import Request

MOST_DIGITS = 9


def integer_param(request: HttpRequest, name: str) -> int | None:
    """From the query or the form."""
    value = request.GET.get(name) or request.POST.get(name)
    if not value:
        return None
    if not (value.isascii() and value.isdigit() and len(value) <= MOST_DIGITS):
        raise Http404
    return int(value)


def choice_param(request: HttpRequest, name: str, options: Container[str], default: str) -> str:
    value = request.GET.get(name, "")
    return value if value in options else default


def requested_scope(request: Request, department_id: int, year: int) -> Scope:
    return Scope.of(request.user, department_id, year, integer_param(request, "run"), request.GET.get("method", ""))


def requested_page(request: HttpRequest, rows: Any, size: int) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def search_box(label: Promise, method: Any) -> django_filters.CharFilter:
    return django_filters.CharFilter(label=label, method=method, widget=forms.SearchInput({"placeholder": label}))


def filtered(filters: django_filters.FilterSet) -> QuerySet[Any]:
    if not filters.is_valid():
        raise Http404
    for field in filters.form.fields.values():  # a toolbar has no room for labels
        field.widget.attrs["aria-label"] = field.label
    return filters.qs
