"""Campus sign-in: off to the provider, and back."""

import logging
from dataclasses import dataclass
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET

from admissions.accounts.campus import client, configuration, identities
from admissions.accounts.campus.refusals import Reason, SignInRefused

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CampusPanel:
    """What the sign-in page shows of campus sign-in."""

    is_offered: bool
    settings_problem: str | None
    refusal: Reason | None


def panel(request: HttpRequest) -> CampusPanel:
    code = request.GET.get("campus", "")
    refusal = Reason(code) if code in Reason.values else None
    return CampusPanel(configuration.is_usable(), configuration.problem(), refusal)


@login_not_required
@require_GET
def authenticate(request: HttpRequest) -> HttpResponse:
    next_url = _safe_next_url(request)
    path = reverse("campus-callback")
    callback_url = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    try:
        return HttpResponseRedirect(client.start(request, callback_url, next_url))
    except SignInRefused as refusal:
        return _back_to_sign_in(refusal, next_url)


@login_not_required
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    next_url = client.next_url_of(request) or reverse("home")
    try:
        identities.sign_in(request, client.finish(request))
    except SignInRefused as refusal:
        return _back_to_sign_in(refusal, next_url)
    return HttpResponseRedirect(next_url)


def _safe_next_url(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(wanted, request.get_host(), require_https=request.is_secure())
    return wanted if is_ours else reverse("home")


def _back_to_sign_in(refusal: SignInRefused, next_url: str) -> HttpResponse:
    """The reason travels in the address, so that it survives a reload and a change of language."""
    log.warning("Campus sign-in refused: %s", ", ".join(filter(None, [refusal.reason.value, refusal.detail])))
    return HttpResponseRedirect(f"{reverse('login')}?{urlencode({'campus': refusal.reason.value, 'next': next_url})}")
