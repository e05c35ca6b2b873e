"""From whatever went wrong with the provider to a plain reason.

An error's own text is never kept: a provider may quote the person's address in it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import requests
from authlib.integrations.base_client import errors

from admissions.accounts.campus.refusals import Reason, SignInRefused

CLIENT_ERRORS = ("invalid_client", "unauthorized_client")
REASON_OF_ERROR_CODE = {
    **dict.fromkeys(CLIENT_ERRORS, Reason.NOT_SET_UP),
    "invalid_request": Reason.NOT_SET_UP,
    "invalid_scope": Reason.NOT_SET_UP,
    "unsupported_grant_type": Reason.NOT_SET_UP,
    "unsupported_response_type": Reason.NOT_SET_UP,
    "access_denied": Reason.DECLINED,
    "invalid_grant": Reason.EXPIRED,
    "server_error": Reason.UNAVAILABLE,
    "temporarily_unavailable": Reason.UNAVAILABLE,
}


@contextmanager
def refusing_on_failure(step: str) -> Iterator[None]:
    """Catches every error, since a malformed answer surfaces from Authlib as a KeyError, a TypeError or the like."""
    try:
        yield
    except SignInRefused:
        raise
    except Exception as error:
        reason, cause = _diagnose(error)
        raise SignInRefused(reason, f"{step}: {cause}") from error


def rejects_credentials(error: Exception) -> bool:
    if isinstance(error, requests.HTTPError):
        return error.response is not None and error.response.status_code == 401
    return isinstance(error, errors.OAuthError) and error.error in CLIENT_ERRORS


def _diagnose(error: Exception) -> tuple[Reason, str]:
    match error:
        case errors.MismatchingIssuerError():
            return Reason.NOT_SET_UP, "its issuer is not exactly OIDC_ISSUER"
        case errors.InvalidIDTokenError() | errors.InvalidUserInfoError():
            return _diagnose_claims(error)
        case errors.OAuthError(error=str(code)) if code in REASON_OF_ERROR_CODE:
            return REASON_OF_ERROR_CODE[code], code
        case errors.OAuthError():
            return Reason.DECLINED, "another error code"
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return Reason.NOT_SET_UP if status in (401, 404) else Reason.UNAVAILABLE, f"HTTP {status}"
    return Reason.UNAVAILABLE, type(error).__name__


def _diagnose_claims(error: errors.OAuthError) -> tuple[Reason, str]:
    claim = getattr(error.__cause__, "claim", "")
    is_about_time = claim in ("exp", "iat", "nbf") and error.error != "missing_claim"
    return Reason.CLOCKS_DIFFER if is_about_time else Reason.INVALID, f"{error.error} {claim}".strip()
