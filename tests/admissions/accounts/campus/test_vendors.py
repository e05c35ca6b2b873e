"""Microsoft Entra and Google, played by the provider on loopback with the claims that they document."""

import pytest

from admissions.accounts.campus import configuration
from tests.support.provider import ABSENT

MEMBER = "member@example.edu"
TENANT = "0a1b2c3d-1111-2222-3333-444455556666"


@pytest.fixture
def entra(provider, settings, monkeypatch):
    monkeypatch.setattr(configuration, "MICROSOFT_HOSTS", {"127.0.0.1"})
    settings.OIDC_ISSUER = provider.issuer = f"{provider.url}/{TENANT}/v2.0"
    provider.person = {"sub": "pairwise-subject"}
    return provider


@pytest.fixture
def google(provider, monkeypatch):
    monkeypatch.setattr(configuration, "GOOGLE_HOST", "127.0.0.1")
    provider.person["hd"] = "example.edu"
    return provider


@pytest.mark.parametrize(
    ("claims", "outcome"),
    [
        ({}, MEMBER),
        ({"email": "alias@example.edu", "xms_edov": True, "acct": 0}, MEMBER),
        ({"preferred_username": "t123@example.edu", "email": MEMBER, "xms_edov": True}, MEMBER),
        ({"preferred_username": "student@example.edu", "email": MEMBER}, "not-added"),
        ({"preferred_username": "student@example.edu", "email": MEMBER, "xms_edov": False}, "not-added"),
        ({"idp": "live.com"}, "outsider"),
        ({"acct": 1}, "outsider"),
        ({"iss": "https://login.microsoftonline.com/another-tenant/v2.0"}, "invalid"),
    ],
)
def test_entra(entra, browser, claims, outcome):
    entra.id_token = {"tid": TENANT, "preferred_username": "Member@example.edu"} | claims
    entra.userinfo = {"email": claims.get("email", ABSENT)}
    assert browser.sign_in() == outcome


def test_entra_for_every_tenant_is_refused(entra, browser, settings):
    settings.OIDC_ISSUER = entra.issuer = f"{entra.url}/common/v2.0"
    entra.id_token = {"preferred_username": MEMBER, "email": MEMBER}
    assert browser.sign_in() == "not-set-up"


@pytest.mark.parametrize(
    ("claims", "outcome"),
    [({}, MEMBER), ({"hd": ABSENT}, "outsider"), ({"email_verified": ABSENT}, "unverified")],
)
def test_google(google, browser, claims, outcome):
    google.person |= claims
    assert browser.sign_in() == outcome


def test_googles_two_spellings_of_its_issuer_are_one_identity(google, new_browser):
    assert new_browser().sign_in() == MEMBER
    google.id_token = {"iss": "127.0.0.1"}
    assert new_browser().sign_in() == MEMBER


def test_vendors_are_known_by_their_issuers():
    issuers = [
        f"https://login.microsoftonline.com/{TENANT}/v2.0",
        "https://accounts.google.com",
        "https://sso.example.edu/accounts.google.com",
    ]
    assert [configuration.vendor_of(issuer).name for issuer in issuers] == ["ENTRA", "GOOGLE", "OTHER"]
