"""A request that is refused before any view sees it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from admissions.core.requests import why_unreadable


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render(request, "refused.html", {"reason": why_unreadable(exception)}, status=400)
