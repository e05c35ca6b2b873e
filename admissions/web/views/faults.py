"""The answer to a request that raised: a fault of the machine is named, since somebody can mend it."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from admissions.core.faults import DISK_FULL, is_disk_full


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if error and is_disk_full(error):
        return _explain(request, str(DISK_FULL), status=507)
    if isinstance(error, OperationalError | InterfaceError):
        reason = _("The database did not answer. Try again in a moment, and tell your admin if it keeps happening.")
        return _explain(request, reason, status=503)
    return defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes a session that it cannot save for a bad request."""
    if is_disk_full(exception):
        return _explain(request, str(DISK_FULL), status=507)
    return defaults.bad_request(request, exception)


def _explain(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=status)
    # Without the request, whose user would have to be read from the database.
    return HttpResponse(render_to_string("refused.html", {"reason": reason}), status=status)
