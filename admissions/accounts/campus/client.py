"""The exchange with the provider.

Authlib checks the discovery document's issuer, the state, the ID token's signature, iss, aud, azp, exp, iat, nbf, nonce
and at_hash, and userinfo's subject, and it adds PKCE. Here is only what it leaves to its caller.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import requests
from authlib.common.security import is_secure_transport
from authlib.integrations.django_client import DjangoIntegration, DjangoOAuth2App, OAuthError
from authlib.integrations.requests_client import OAuth2Session
from django.conf import settings
from django.http import HttpRequest

from admissions.accounts.campus import configuration
from admissions.accounts.campus.claims import CampusAccount, account_from_claims
from admissions.accounts.campus.configuration import Vendor
from admissions.accounts.campus.failures import refusing_on_failure, rejects_credentials
from admissions.accounts.campus.refusals import Reason, SignInRefused

CLOCK_LEEWAY_SECONDS = 60
PUBLIC_KEY_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"]
SECRET_IN_BODY, SECRET_IN_HEADER = "client_secret_post", "client_secret_basic"
STARTED_SIGN_INS = DjangoIntegration("campus")  # it keeps them in the visitor's session


def start(request: HttpRequest, callback_url: str, next_url: str) -> str:
    """The provider's page to send the visitor to."""
    client = _connect()
    with refusing_on_failure("authorization endpoint"):
        started = client.create_authorization_url(callback_url)
    _require_tls(started["url"])
    client.save_authorize_data(request, redirect_uri=callback_url, next_url=next_url, **started)
    return started["url"]


def next_url_of(request: HttpRequest) -> str | None:
    """What `start` was given for the sign-in that this callback answers; None if this browser has no such sign-in."""
    started = STARTED_SIGN_INS.get_state_data(request.session, request.GET.get("state"))
    return started["next_url"] if started else None


def finish(request: HttpRequest) -> CampusAccount:
    """Who the provider says has come back."""
    if next_url_of(request) is None:
        raise SignInRefused(Reason.EXPIRED, "unknown state")
    client = _connect()
    with refusing_on_failure("getting the ID token"):
        token = client.authorize_access_token(request, claims_options=_claim_rules(), leeway=CLOCK_LEEWAY_SECONDS)
    if "id_token" not in token:
        raise SignInRefused(Reason.INVALID, "no ID token")
    id_token_claims = token["userinfo"]  # Authlib's name for them
    with refusing_on_failure("userinfo"):
        userinfo = client.userinfo(token=token) if client.server_metadata.get("userinfo_endpoint") else {}
    return account_from_claims(settings.OIDC_ISSUER, id_token_claims, userinfo)


def _claim_rules() -> dict[str, Any]:
    """Authlib would let a token name further audiences, and we trust none."""
    issuers, client_id = [settings.OIDC_ISSUER], settings.OIDC_RP_CLIENT_ID
    if configuration.vendor_of(settings.OIDC_ISSUER) is Vendor.GOOGLE:
        issuers.append(configuration.GOOGLE_HOST)  # Google writes its issuer with or without the scheme
    return {
        "iss": {"essential": True, "values": issuers},
        "aud": {"essential": True, "validate": lambda _claims, audience: audience in (client_id, [client_id])},
    }


def _connect() -> _Client:
    """A new client each time, so that the provider's keys are never stale: neither a new one nor a withdrawn one."""
    if not configuration.is_usable():
        raise SignInRefused(Reason.NOT_SET_UP, "see the message at the server's start")
    issuer, endpoints = settings.OIDC_ISSUER, configuration.named_endpoints()
    scope = "openid email profile" if configuration.vendor_of(issuer) is Vendor.ENTRA else "openid email"
    client = _Client(
        STARTED_SIGN_INS,
        client_id=settings.OIDC_RP_CLIENT_ID,
        client_secret=settings.OIDC_RP_CLIENT_SECRET,
        issuer=issuer,
        server_metadata_url=None if endpoints else f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        # With Authlib's own leeway, an access token that lasts a minute has expired when it arrives.
        client_kwargs={"scope": scope, "code_challenge_method": "S256", "leeway": 0},
    )
    with refusing_on_failure("discovery document"):
        metadata = client.load_server_metadata()
    if endpoints:
        metadata.update(endpoints, token_endpoint_auth_methods_supported=[SECRET_IN_BODY, SECRET_IN_HEADER])
    metadata["id_token_signing_alg_values_supported"] = PUBLIC_KEY_ALGORITHMS
    metadata["userinfo_signing_alg_values_supported"] = PUBLIC_KEY_ALGORITHMS
    return client


def _require_tls(url: str) -> None:
    if not is_secure_transport(url):
        raise SignInRefused(Reason.NOT_SET_UP, "an address of the provider is not https")


class _Session(OAuth2Session):
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        """A socket's timeout alone bounds neither a name's look-up nor an answer that trickles in."""
        _require_tls(request.url or "")
        sender = ThreadPoolExecutor(max_workers=1)
        answer = sender.submit(super().send, request, **options | {"timeout": settings.OIDC_TIMEOUT})
        sender.shutdown(wait=False)
        return answer.result(settings.OIDC_TIMEOUT)


class _Client(DjangoOAuth2App):
    client_cls = _Session

    def fetch_access_token(self, redirect_uri: Any = None, **parameters: Any) -> Any:
        """A provider may list both ways of sending the secret, yet take only the one that a client is registered for."""
        listed = self.server_metadata.get("token_endpoint_auth_methods_supported") or []
        first, second = (
            (SECRET_IN_BODY, SECRET_IN_HEADER) if SECRET_IN_BODY in listed else (SECRET_IN_HEADER, SECRET_IN_BODY)
        )
        self.client_kwargs["token_endpoint_auth_method"] = first
        try:
            return super().fetch_access_token(redirect_uri, **parameters)
        except (OAuthError, requests.HTTPError) as error:
            if not rejects_credentials(error):
                raise
        self.client_kwargs["token_endpoint_auth_method"] = second
        return super().fetch_access_token(redirect_uri, **parameters)
