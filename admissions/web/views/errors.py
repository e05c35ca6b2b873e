"""The answer to a request that no view could take: a page or, in the API, JSON."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from admissions.core.requests import why_unreadable


def refusal(request: HttpRequest, reason: object, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": str(reason)}, status=status)
    return render(request, "refused.html", {"reason": reason}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, why_unreadable(exception), status=400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, _("This page does not exist, or belongs to a department that is not yours."), status=404)
