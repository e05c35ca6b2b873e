"""What to believe of the things that a provider says about a person."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeGuard

from admissions.accounts.campus.configuration import Vendor, vendor_of
from admissions.accounts.campus.refusals import Reason, SignInRefused

Claims = Mapping[str, Any]
LONGEST_CLAIM = 255  # OpenID Connect's limit for a subject, which no email address exceeds
TRUE = (True, "true")  # some providers send their booleans as text


@dataclass(frozen=True)
class CampusAccount:
    issuer: str
    subject: str
    emails: tuple[str, ...]  # those that the provider vouches for, the best first


def account_from_claims(issuer: str, id_token: Claims, userinfo: Claims) -> CampusAccount:
    """The claims must already be known to come from the issuer, and to be about one subject."""
    if not _is_plain_text(id_token["sub"]):
        raise SignInRefused(Reason.INVALID, "the subject is malformed")
    if any(claims.get("email_verified", True) not in TRUE for claims in (id_token, userinfo)):
        raise SignInRefused(Reason.UNVERIFIED, "email_verified is not true")
    match vendor_of(issuer):
        case Vendor.ENTRA:
            emails = _entra_emails(id_token)
        case Vendor.GOOGLE:
            emails = _google_emails(id_token)
        case Vendor.OTHER:
            emails = _campus_emails(id_token, userinfo)
    return CampusAccount(issuer, id_token["sub"], tuple(email for email in emails if _is_plain_text(email)))


def _is_plain_text(claim: object) -> TypeGuard[str]:
    return isinstance(claim, str) and claim.isprintable() and 0 < len(claim) <= LONGEST_CLAIM


def _entra_emails(id_token: Claims) -> list[object]:
    """A member's sign-in name is given by the tenant. Entra checks `email` only where `xms_edov` says so."""
    if id_token.get("idp", id_token["iss"]) != id_token["iss"] or id_token.get("acct") in (1, "1"):
        raise SignInRefused(Reason.OUTSIDER, "a guest of the tenant")
    checked_email = id_token.get("email") if id_token.get("xms_edov") in TRUE else None
    return [id_token.get("preferred_username"), checked_email]


def _google_emails(id_token: Claims) -> list[object]:
    """A personal Google account can keep a campus address that is no longer its owner's. Only Workspace's have `hd`."""
    if not id_token.get("hd"):
        raise SignInRefused(Reason.OUTSIDER, "not a Workspace account")
    return [id_token.get("email")] if id_token.get("email_verified") in TRUE else []


def _campus_emails(id_token: Claims, userinfo: Claims) -> list[object]:
    """A campus's own provider may leave `email_verified` out, as it issues the addresses itself."""
    return [userinfo.get("email") or id_token.get("email")]
