"""Who may open a page, and what they see when an action is refused."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from admissions.accounts import access
from admissions.core.errors import Refused
from admissions.models import User
from admissions.web.once import act_once
from admissions.web.waiting import with_notice_if_slow

View = Callable[..., HttpResponse]


class Request(HttpRequest):
    """A request that has been through the middleware, from somebody who is signed in."""

    user: User
    htmx: HtmxDetails


def _open_to(is_allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
            if not is_allowed(request.user):
                raise PermissionDenied
            try:
                answer = partial(view, request, *args, **kwargs)
                return with_notice_if_slow(request, partial(act_once, request, answer))
            except Refused as refusal:
                return _show_refusal(request, refusal)

        return guarded

    return decorate


def _show_refusal(request: Request, refusal: Refused) -> HttpResponse:
    """For a button's action: on the page that it was on, if that is known. A form that is typed in shows its own."""
    previous_page = request.headers.get("Referer", "")
    if request.method == "POST" and url_has_allowed_host_and_scheme(previous_page, request.get_host()):
        messages.error(request, str(refusal))
        return redirect(previous_page)
    return render(request, "refused.html", {"reason": refusal}, status=409)


for_everyone = _open_to(lambda user: True)
for_office = _open_to(access.is_office)
for_admin = _open_to(access.is_admin)
