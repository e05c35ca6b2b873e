"""The answer to a request that no view could take or that raised: a page or, in the API, JSON."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views import defaults

from admissions.core.faults import DISK_FULL, is_disk_full
from admissions.core.requests import why_unreadable


def refusal(request: HttpRequest, reason: object, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": str(reason)}, status=status)
    # After a fault of the server, the page does without the user, who would have to be read from the database.
    return render(request if status < 500 else None, "refused.html", {"reason": reason}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_disk_full(exception):  # Django takes a session that it cannot save for a bad request
        return refusal(request, DISK_FULL, status=507)
    return refusal(request, why_unreadable(exception), status=400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, _("This page does not exist, or belongs to a department that is not yours."), status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    """A fault of the machine is named, since somebody can mend it."""
    error = sys.exception()
    if error and is_disk_full(error):
        return refusal(request, DISK_FULL, status=507)
    if isinstance(error, OperationalError | InterfaceError):
        reason = _("The database did not answer. Try again in a moment, and tell your admin if it keeps happening.")
        return refusal(request, reason, status=503)
    return defaults.server_error(request)
