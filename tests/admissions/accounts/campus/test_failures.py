"""A provider that refuses, fails or hangs gives the sign-in page and a reason."""

import time

import pytest
from axes.models import AccessAttempt

from tests.support.office import PASSWORD
from tests.support.provider import ABSENT, Answer

MEMBER = "member@example.edu"
ENDPOINTS = ["openid-configuration", "token", "keys", "userinfo"]
BROKEN_ANSWERS = {
    "500": Answer("Sorry", 500),
    "403": Answer({}, 403),
    "a web page": Answer("<html>"),
    "nothing": Answer(""),
    "a list": Answer([1]),
    "an empty object": Answer({}),
    "wrong types": Answer({"issuer": 1, "keys": [1], "id_token": 1, "error": {}, "sub": []}),
}


@pytest.mark.parametrize("endpoint", ENDPOINTS)
@pytest.mark.parametrize("kind", BROKEN_ANSWERS)
def test_a_broken_answer(provider, browser, endpoint, kind):
    provider.answers[endpoint] = BROKEN_ANSWERS[kind]
    reasons = ["unavailable"] if kind == "500" else ["unavailable", "invalid", "not-set-up", "declined"]
    assert browser.sign_in() in reasons


@pytest.mark.parametrize("endpoint", ["authorization_endpoint", "token_endpoint", "jwks_uri"])
@pytest.mark.parametrize("value", [ABSENT, 1, "javascript:1"])
def test_a_broken_discovery_document(provider, browser, endpoint, value):
    provider.discovery = {endpoint: value}
    assert browser.sign_in() in ("unavailable", "not-set-up")


@pytest.mark.parametrize("endpoint", ENDPOINTS)
@pytest.mark.parametrize(
    "answer", [Answer(seconds_before=8), Answer(" " * 80, seconds_per_byte=0.1)], ids=["silent", "trickling"]
)
def test_a_provider_that_hangs(provider, browser, settings, endpoint, answer):
    settings.OIDC_TIMEOUT, provider.answers[endpoint] = 0.5, answer
    started = time.monotonic()
    assert browser.sign_in() == "unavailable"
    assert time.monotonic() - started < 5


def test_a_provider_that_goes_down(provider, browser):
    callback_url = browser.callback_url(browser.leave_for_provider())
    provider.stop()
    assert (browser.come_back(callback_url), browser.sign_in()) == ("unavailable", "unavailable")


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        ("access_denied", "declined"),
        ("something_new", "declined"),
        ("temporarily_unavailable", "unavailable"),
        ("invalid_scope", "not-set-up"),
    ],
)
def test_a_provider_that_refuses_keeps_the_destination(provider, browser, error, reason):
    provider.callback = {"code": ABSENT, "error": error}
    assert browser.sign_in(next="/about/") == reason
    assert 'name="next" value="/about/"' in browser.get(browser.landed_at).text


def test_a_callback_without_a_code(provider, browser):
    provider.callback = {"code": ABSENT}
    assert browser.sign_in() in ("expired", "unavailable")


def test_a_wrong_secret(provider, browser, settings, caplog):
    settings.OIDC_RP_CLIENT_SECRET = "wrong"
    assert browser.sign_in() == "not-set-up"
    assert "invalid_client" in caplog.text


@pytest.mark.parametrize("wanted", ["client_secret_basic", "client_secret_post"])
@pytest.mark.parametrize("listed", [ABSENT, ["client_secret_basic"], ["client_secret_basic", "client_secret_post"]])
def test_the_secret_is_sent_as_the_provider_wants_whatever_it_lists(provider, browser, wanted, listed):
    provider.secret_method, provider.discovery = wanted, {"token_endpoint_auth_methods_supported": listed}
    assert browser.sign_in() == MEMBER


def test_a_provider_may_refuse_the_secret_with_a_bare_401(provider, browser):
    provider.secret_method, provider.unknown_client = "client_secret_basic", Answer("<html>", 401)
    provider.discovery = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    assert browser.sign_in() == MEMBER


def test_a_short_lived_access_token_works(provider, browser):
    provider.token = {"expires_in": 30}
    assert browser.sign_in() == MEMBER


def test_refusals_lock_nobody_out(provider, new_browser):
    for claims in [{"email": "student@example.edu"}, {"email_verified": False}] * 9:
        provider.userinfo = claims
        assert new_browser().sign_in() in ("not-added", "unverified")
    assert not AccessAttempt.objects.exists()
    provider.userinfo = {}
    assert new_browser().sign_in() == MEMBER
    assert new_browser().post("/login/", {"username": MEMBER, "password": PASSWORD}).status_code == 302


@pytest.mark.parametrize("username", [MEMBER, ""])
def test_wrong_passwords_do_not_lock_campus_sign_in(provider, browser, username):
    for _ in range(9):
        browser.post("/login/", {"username": username, "password": "wrong"})
    assert browser.sign_in() == MEMBER


@pytest.mark.parametrize(
    ("part", "fields", "logged"),
    [
        ("callback", {"error": "wang", "error_description": "wang@example.edu"}, "declined"),
        ("token", {"error": "invalid_grant", "error_description": "wang@example.edu"}, "invalid_grant"),
        ("id_token", {"aud": "wang"}, "invalid_claim aud"),
        ("userinfo", {"sub": "wang-2"}, "invalid_userinfo"),
        ("userinfo", {}, "not-added"),
    ],
)
def test_the_log_gives_the_cause_and_not_the_person(provider, browser, caplog, part, fields, logged):
    provider.person |= {"sub": "wang-1", "email": "wang@example.edu"}
    setattr(provider, part, fields)
    browser.sign_in()
    assert logged in caplog.text
    assert "wang" not in caplog.text


def test_the_page_shows_no_reason_but_its_own(provider, browser):
    assert browser.get("/login/?campus=made-up").context["campus"].refusal is None
