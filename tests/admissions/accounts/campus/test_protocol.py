"""What OpenID Connect asks a client to check."""

import pytest
from joserfc.jwk import ECKey, OctKey, RSAKey

from tests.support.provider import ABSENT, CLIENT_ID, Answer, rsa_key

MEMBER = "member@example.edu"


@pytest.mark.parametrize(
    "claims",
    [
        {"iss": "https://other.example"},
        {"iss": "accounts.google.com"},
        {"aud": "another-application"},
        {"aud": "another-application", "azp": CLIENT_ID},
        {"aud": [CLIENT_ID, "another-application"]},
        {"aud": [CLIENT_ID, "another-application"], "azp": CLIENT_ID},
        {"aud": []},
        {"azp": "another-application"},
        {"nonce": "another"},
        {"nonce": "another", "nonce_supported": False},
        {"at_hash": "of-another-token"},
        *({name: ABSENT} for name in ("iss", "sub", "aud", "exp", "iat", "nonce")),
    ],
    ids=lambda claims: " ".join(claims),
)
def test_an_id_token_that_is_not_for_this_sign_in_is_refused(provider, browser, claims):
    provider.id_token = claims
    assert browser.sign_in() == "invalid"


def test_the_audience_may_be_a_list_of_one(provider, browser):
    provider.id_token = {"aud": [CLIENT_ID], "azp": CLIENT_ID}
    assert browser.sign_in() == MEMBER


@pytest.mark.parametrize("subject", ["", 7, None, "a\0b", "x" * 256], ids=lambda subject: repr(subject)[:9])
def test_a_malformed_subject_is_refused(provider, browser, subject):
    provider.person["sub"] = subject
    assert browser.sign_in() == "invalid"


@pytest.mark.parametrize("id_token", [ABSENT, "", "not.a.token"])
def test_nothing_stands_in_for_the_id_token(provider, browser, id_token):
    provider.token = {"id_token": id_token, "userinfo": provider.person}
    assert browser.sign_in() == "invalid"


@pytest.mark.parametrize(
    ("seconds_ahead", "outcome"),
    [(2, MEMBER), (50, MEMBER), (-340, MEMBER), (90, "clocks-differ"), (-390, "clocks-differ")],
)
def test_clocks_may_differ_by_a_minute(provider, browser, seconds_ahead, outcome):
    provider.seconds_ahead = seconds_ahead  # its tokens last 300 seconds
    assert browser.sign_in() == outcome


def test_a_token_issued_in_the_future_is_refused(provider, browser):
    provider.seconds_ahead, provider.id_token = 90, {"nbf": ABSENT}
    assert browser.sign_in() == "clocks-differ"


def test_a_signature_by_another_key_is_refused(provider, browser):
    provider.signing_key = RSAKey.generate_key(2048, {"kid": "first"})
    assert browser.sign_in() == "invalid"


@pytest.mark.parametrize("algorithm", ["none", "HS256"])
def test_a_token_that_anybody_could_make_is_refused_though_the_provider_lists_its_kind(provider, browser, algorithm):
    provider.algorithm, provider.signing_key = algorithm, OctKey.generate_key(256, {"kid": "shared"})
    provider.published_keys = [provider.signing_key.as_dict()]
    assert browser.sign_in() == "invalid"


@pytest.mark.parametrize("algorithm", ["PS256", "ES256"])
def test_other_public_key_signatures_work(provider, browser, algorithm):
    provider.algorithm = algorithm
    provider.signing_key = ECKey.generate_key("P-256") if algorithm == "ES256" else rsa_key("first")
    provider.published_keys = [provider.signing_key.as_dict(private=False)]
    assert browser.sign_in() == MEMBER


def test_a_new_key_works_at_once_and_a_withdrawn_one_stops_at_once(provider, new_browser):
    assert new_browser().sign_in() == MEMBER
    provider.published_keys = [rsa_key("second").as_dict(private=False)]
    assert new_browser().sign_in() == "invalid"
    provider.signing_key = rsa_key("second")
    assert new_browser().sign_in() == MEMBER


@pytest.mark.parametrize("subject", ["somebody-else", ABSENT])
def test_userinfo_must_be_about_the_same_subject(provider, browser, subject):
    provider.userinfo = {"sub": subject}
    assert browser.sign_in() == "invalid"


@pytest.mark.parametrize(("audience", "outcome"), [(CLIENT_ID, MEMBER), ("another-application", "invalid")])
def test_signed_userinfo_is_checked(provider, browser, audience, outcome):
    signed = provider.sign(provider.person | {"iss": provider.issuer, "aud": audience})
    provider.answers["userinfo"] = Answer(signed, headers={"Content-Type": "application/jwt"})
    assert browser.sign_in() == outcome


@pytest.mark.parametrize("source", ["id_token", "userinfo"])
@pytest.mark.parametrize("verified", [False, "false", None])
def test_an_address_marked_unverified_anywhere_is_refused(provider, browser, source, verified):
    getattr(provider, source)["email_verified"] = verified
    assert browser.sign_in() == "unverified"


@pytest.mark.parametrize("verified", ["true", ABSENT])
def test_a_campus_provider_need_not_mark_its_addresses(provider, browser, verified):
    provider.person["email_verified"] = verified
    assert browser.sign_in() == MEMBER


@pytest.mark.parametrize("source", ["id_token", "userinfo"])
def test_the_address_may_be_in_only_one_place(provider, browser, source):
    getattr(provider, source)["email"] = ABSENT
    assert browser.sign_in() == MEMBER


def test_a_provider_need_not_have_userinfo(provider, browser):
    provider.discovery = {"userinfo_endpoint": ABSENT}
    assert browser.sign_in() == MEMBER


@pytest.mark.parametrize("issuer", ["https://other.example", ABSENT])
def test_the_discovery_document_must_be_the_issuers_own(provider, browser, issuer):
    provider.discovery, provider.id_token = {"issuer": issuer}, {"iss": issuer}
    assert browser.sign_in() == "not-set-up"


@pytest.mark.parametrize("endpoint", ["authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri"])
def test_every_endpoint_needs_tls(provider, browser, endpoint):
    # 127.1 reaches the same provider, but is not a spelling that counts as loopback.
    provider.discovery = {endpoint: provider.discovery_document()[endpoint].replace("127.0.0.1", "127.1")}
    assert browser.sign_in() == "not-set-up"


@pytest.mark.parametrize(("host", "outcome"), [("127.0.0.1", MEMBER), ("127.1", "not-set-up")])
def test_a_redirect_is_followed_but_not_away_from_tls(provider, browser, host, outcome):
    provider.discovery = {"jwks_uri": f"{provider.url}/moved"}
    provider.answers["moved"] = Answer("", 301, {"Location": f"{provider.url}/keys".replace("127.0.0.1", host)})
    assert browser.sign_in() == outcome


@pytest.mark.parametrize("state", ["another", ABSENT])
def test_the_state_must_come_back(provider, browser, state):
    provider.callback = {"state": state}
    assert browser.sign_in() == "expired"


def test_a_callback_works_once_and_only_in_the_browser_that_started_it(provider, browser, new_browser):
    callback_url = browser.callback_url(browser.leave_for_provider())
    assert new_browser().come_back(callback_url) == "expired"
    assert browser.come_back(callback_url) == MEMBER
    assert browser.get(callback_url)["Location"].startswith("/login/?campus=expired")


def test_a_code_from_another_sign_in_is_useless(provider, browser, new_browser):
    browser.callback_url(browser.leave_for_provider())
    [provider.callback["code"]] = provider.authorizations
    assert new_browser().sign_in() == "expired"


def test_two_tabs_each_keep_their_own_destination(provider, browser):
    first, second = (browser.callback_url(browser.leave_for_provider(next=path)) for path in ("/about/", "/account/"))
    assert [browser.get(url)["Location"] for url in (first, second)] == ["/about/", "/account/"]


def test_signing_in_changes_the_session_key(provider, browser):
    callback_url = browser.callback_url(browser.leave_for_provider())
    key_before = browser.session.session_key
    assert browser.come_back(callback_url) == MEMBER
    assert browser.session.session_key != key_before


@pytest.mark.parametrize("next_url", ["https://other.example/", "//other.example", "/\\other.example", "javascript:1"])
def test_next_never_leaves_the_site(provider, browser, next_url):
    assert (browser.sign_in(next=next_url), browser.landed_at) == (MEMBER, "/")
