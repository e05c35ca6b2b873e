from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.contrib import auth
from django.test import Client

from tests.support.office import person
from tests.support.provider import CLIENT_ID, CLIENT_SECRET, Provider


class Browser(Client):
    def leave_for_provider(self, **query):
        return self.get("/oidc/authenticate/", query)["Location"]

    def callback_url(self, provider_url):
        return requests.get(provider_url, allow_redirects=False).headers["Location"]

    def sign_in(self, **query):
        """The address of whoever is then signed in, or else the reason that the sign-in page gives."""
        location = self.leave_for_provider(**query)
        return self.outcome(location) if location.startswith("/") else self.come_back(self.callback_url(location))

    def come_back(self, callback_url):
        return self.outcome(self.get(callback_url)["Location"])

    def outcome(self, location):
        self.landed_at = location
        if self.user.is_authenticated:
            return self.user.email
        page = self.get(location)
        assert page.context["campus"].refusal.label[:15] in page.text
        return parse_qs(urlsplit(location).query)["campus"][0]

    @property
    def user(self):
        return auth.get_user(self)


@pytest.fixture
def provider(settings):
    with Provider() as running:
        settings.OIDC_ISSUER = running.issuer
        settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
        yield running


@pytest.fixture(autouse=True)
def member(db):
    return person("member")


@pytest.fixture
def new_browser():
    return Browser


@pytest.fixture
def browser():
    return Browser()
