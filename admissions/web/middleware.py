"""What every request goes through."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRefresh

from admissions.core.errors import Refused
from admissions.imports.uploads import check_size
from admissions.jobs import disk
from admissions.web.views.errors import refusal


def guard_request(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def guard(request: HttpRequest) -> HttpResponse:
        if "%00" in request.get_full_path():
            raise BadRequest
        try:  # before a byte of the body is read
            check_size(int(length) if (length := request.headers.get("Content-Length", "")).isdecimal() else 0)
        except Refused as reason:
            return refusal(request, reason, status=413)
        disk.make_room_if_full()
        response = get_response(request)
        if request.headers.get("HX-Request") and response.status_code == 302:
            response = HttpResponseClientRefresh()  # the session has ended: do not swap the sign-in page into a panel
        add_never_cache_headers(response)  # pages about applicants must not outlive a session on a shared computer
        return response

    return guard


def disk_state(request: HttpRequest) -> dict[str, Callable[[], bool]]:
    """For every template."""
    return {"disk_stops_jobs": disk.stops_jobs}


def client_address(request: HttpRequest) -> str:
    """Behind the TLS proxy, the address that the proxy itself added; a visitor can forge the others."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_TLS else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")


def attempted_account(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """In lower case, or each way of capitalising an address would get its own allowance of guesses."""
    return str((credentials or request.POST).get("username") or "").strip().lower()
