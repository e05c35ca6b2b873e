"""Campus sign-in on a real server, against an OpenID Connect provider on loopback."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from playwright.sync_api import expect

from tests.live.browsing import signed_in
from tests.live.conftest import PEOPLE
from tests.support.provider import CLIENT_ID, CLIENT_SECRET, Answer, Provider

pytestmark = pytest.mark.live
PHONE = {"width": 360, "height": 740}


@pytest.fixture
def provider(campus):
    campus.environment |= {"OIDC_CLIENT_ID": CLIENT_ID, "OIDC_CLIENT_SECRET": CLIENT_SECRET}
    with Provider() as running:
        yield running


def test_a_person_is_told_why_not_and_then_gets_where_they_were_going(campus, provider, new_page):
    campus.environment["OIDC_ISSUER"] = provider.issuer
    with campus.serving("serve", "--no-worker"):
        campus.evaluate(PEOPLE)
        page = new_page(campus, viewport=PHONE)
        page.goto("/about/")
        button = page.get_by_role("link", name="Sign in with your campus account")

        provider.answers["token"] = Answer(status=503)
        button.click()
        expect(page.get_by_role("alert")).to_contain_text("not answering properly")

        provider.answers, provider.person["email"] = {}, "student@example.edu"
        button.click()
        expect(page.get_by_role("alert")).to_contain_text("An admin must first add")
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)

        provider.seconds_ahead, provider.secret_method = 2, "client_secret_basic"
        provider.person |= {"email": "Member@example.edu", "role": "admin"}
        button.click()
        expect(page).to_have_url(f"{campus.url}/about/")
        assert page.goto("/data/").status == 403
    assert campus.evaluate("print(User.objects.count())") == "3"
    assert "HTTP 503" in campus.log
    assert [text for text in ("example.edu", "subject-1", "Traceback") if text in campus.log] == []


def test_of_several_accounts_that_claim_one_address_at_once_only_one_gets_in(campus, provider):
    campus.environment["OIDC_ISSUER"] = provider.issuer
    provider.discovery = {"userinfo_endpoint": None}
    sign, subjects = provider.sign, iter(range(6))
    provider.sign = lambda claims: sign(claims | {"sub": f"subject-{next(subjects)}"})
    with campus.serving("serve", "--no-worker"), ThreadPoolExecutor(6) as browsers:
        campus.evaluate(PEOPLE)
        pages = list(browsers.map(requests.get, [f"{campus.url}/oidc/authenticate/?next=/about/"] * 6))
    assert sorted("campus=tied-to-another" in page.url for page in pages) == [False] + [True] * 5
    assert [page.status_code for page in pages] == [200] * 6
    assert campus.evaluate("print(CampusIdentity.objects.count(), AuditEntry.objects.count())") == "1 1"


def test_settings_without_an_issuer_keep_passwords_and_say_what_to_add(campus, provider, new_page):
    paths = {"AUTHORIZATION": "authorize", "TOKEN": "token", "USERINFO": "userinfo", "JWKS": "keys"}
    campus.environment |= {f"OIDC_{name}_ENDPOINT": f"{provider.url}/{path}" for name, path in paths.items()}
    with campus.serving("serve", "--no-worker"):
        campus.evaluate(PEOPLE)
        page = new_page(campus)
        page.goto("/oidc/authenticate/")
        assert "until OIDC_ISSUER is set" in page.content()
        assert "until OIDC_ISSUER is set" in campus.log
        expect(signed_in(page, "member").get_by_role("button", name="Sign out")).to_be_visible()

    campus.environment["OIDC_ISSUER"] = provider.issuer
    (campus.home / "log").unlink()
    with campus.serving("serve", "--no-worker"):
        assert requests.get(f"{campus.url}/oidc/authenticate/?next=/about/").url == f"{campus.url}/about/"
