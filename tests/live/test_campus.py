"""Campus sign-in against an OpenID Connect provider on loopback."""

import pytest
import requests
from oidc_provider_mock import run_server_in_thread

from tests.live.conftest import PEOPLE

pytestmark = pytest.mark.live


def test_it_signs_in_known_people_and_grants_nothing(campus, monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    with run_server_in_thread() as server:
        provider = f"http://127.0.0.1:{server.server_port}"
        found = requests.get(f"{provider}/.well-known/openid-configuration").json()
        campus.environment |= {
            f"OIDC_{name.upper()}_ENDPOINT": found[f"{name}_endpoint"]
            for name in ("authorization", "token", "userinfo")
        }
        campus.environment |= {
            "OIDC_JWKS_ENDPOINT": found["jwks_uri"],
            "OIDC_CLIENT_ID": "seatwise",
            "OIDC_CLIENT_SECRET": "secret",
        }

        def sign_in(**claims):
            requests.put(f"{provider}/users/somebody", json=claims).raise_for_status()
            browser = requests.Session()
            landed = browser.post(browser.get(f"{campus.url}/oidc/authenticate/").url, data={"sub": "somebody"})
            return landed.text, [
                browser.get(campus.url + path, allow_redirects=False).status_code for path in ("/about/", "/data/")
            ]

        with campus.serving():
            campus.evaluate(PEOPLE)
            assert "campus account" in requests.get(f"{campus.url}/login/").text
            assert sign_in(email="Member@example.edu", email_verified=True, role="admin")[1] == [200, 403]
            assert sign_in(email="admin@example.edu", email_verified=False)[1] == [302, 302]
            text, statuses = sign_in(email="student@example.edu", email_verified=True)
            assert ("did not let you in" in text, statuses) == (True, [302, 302])
    assert campus.evaluate("print(User.objects.count())") == "3"
