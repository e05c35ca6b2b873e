"""The settings."""

from urllib.parse import parse_qs, urlsplit

import pytest

from admissions.accounts.campus import configuration
from tests.support.provider import Answer

MICROSOFT = "https://login.microsoftonline.com"
TENANT = "0a1b2c3d-1111-2222-3333-444455556666"


@pytest.mark.parametrize(
    ("issuer", "advice"),
    [
        ("", "OIDC_ISSUER is set"),
        ("sso.example.edu", "https://"),
        ("http://sso.example.edu", "https://"),
        ("https://[", "https://"),
        *((f"{MICROSOFT}/{name}/v2.0", "your own tenant") for name in ("common", "organizations", "consumers")),
        (f"{MICROSOFT}/{{tenantid}}/v2.0", "your own tenant"),
        (f"{MICROSOFT}/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0", "your own tenant"),
        (f"https://sts.windows.net/{TENANT}/", "your own tenant"),
    ],
)
def test_the_sign_in_page_says_what_to_set(provider, browser, settings, issuer, advice):
    settings.OIDC_ISSUER = issuer
    page = browser.get("/login/").text
    assert advice in configuration.problem()
    assert configuration.problem()[:40] in page
    assert "/oidc/authenticate/" not in page


def test_one_tenant_is_accepted(provider, settings):
    settings.OIDC_ISSUER = f"{MICROSOFT}/{TENANT}/v2.0"
    assert configuration.is_usable()


def test_a_missing_secret_is_named(provider, settings):
    settings.OIDC_RP_CLIENT_SECRET = ""
    assert "OIDC_CLIENT_SECRET" in configuration.problem()


def test_without_settings_there_is_no_campus_sign_in(browser):
    assert "campus" not in browser.get("/login/").text.lower()
    assert browser.sign_in() == "not-set-up"


def test_an_issuer_may_end_in_a_slash_but_must_match_exactly(provider, browser, settings, caplog):
    provider.issuer += "/"
    assert browser.sign_in() == "not-set-up"
    assert "OIDC_ISSUER" in caplog.text
    settings.OIDC_ISSUER = provider.issuer
    assert browser.sign_in() == "member@example.edu"


@pytest.mark.parametrize(
    ("claims", "outcome"), [({}, "member@example.edu"), ({"iss": "https://other.example"}, "invalid")]
)
def test_named_endpoints_stand_in_for_the_discovery_document(provider, browser, settings, claims, outcome):
    provider.answers["openid-configuration"], provider.id_token = Answer(status=404), claims
    for name, path in {"AUTHORIZATION": "authorize", "TOKEN": "token", "USER": "userinfo", "JWKS": "keys"}.items():
        setattr(settings, f"OIDC_OP_{name}_ENDPOINT", f"{provider.url}/{path}")
    assert browser.sign_in() == outcome


def test_the_redirect_address_is_the_public_one(provider, browser, settings):
    settings.PUBLIC_URL = "https://seatwise.example.edu:8443"
    query = parse_qs(urlsplit(browser.leave_for_provider()).query)
    assert query["redirect_uri"] == ["https://seatwise.example.edu:8443/oidc/callback/"]
