"""Which provider the settings name, and whether they can be used. Nothing here asks the provider."""

import re
from enum import Enum, auto
from urllib.parse import urlsplit

from authlib.common.security import is_secure_transport
from django.conf import settings
from django.utils.translation import gettext as _

GOOGLE_HOST = "accounts.google.com"
MICROSOFT_HOSTS = {
    "login.live.com",
    "login.microsoft.com",
    "login.microsoftonline.com",
    "login.microsoftonline.us",
    "login.partner.microsoftonline.cn",
    "login.windows.net",
    "sts.windows.net",
}
TENANT_PATH = re.compile(r"/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/v2\.0")
PERSONAL_ACCOUNTS_TENANT = "9188040d-6c67-4c5b-b112-36a304b66dad"


class Vendor(Enum):
    ENTRA = auto()
    GOOGLE = auto()
    OTHER = auto()


def vendor_of(issuer: str) -> Vendor:
    host = urlsplit(issuer).hostname
    if host in MICROSOFT_HOSTS:
        return Vendor.ENTRA
    return Vendor.GOOGLE if host == GOOGLE_HOST else Vendor.OTHER


def is_wanted() -> bool:
    return bool(settings.OIDC_RP_CLIENT_ID or settings.OIDC_ISSUER)


def is_usable() -> bool:
    return is_wanted() and not problem()


def problem() -> str | None:
    """What an operator must change, if campus sign-in is wanted and its settings cannot be used."""
    if not is_wanted():
        return None
    issuer = settings.OIDC_ISSUER
    if not issuer:
        return _("Campus sign-in is off until OIDC_ISSUER is set to the provider's issuer address.")
    if not (settings.OIDC_RP_CLIENT_ID and settings.OIDC_RP_CLIENT_SECRET):
        return _("Campus sign-in is off until OIDC_CLIENT_ID and OIDC_CLIENT_SECRET are set.")
    if not is_secure_transport(issuer):
        return _("Campus sign-in is off: OIDC_ISSUER must be an address that starts with https://.")
    if vendor_of(issuer) is Vendor.ENTRA and not _names_one_tenant(issuer):
        return _("Campus sign-in is off: OIDC_ISSUER must name your own tenant, and end in /TENANT-ID/v2.0.")
    return None


def _names_one_tenant(issuer: str) -> bool:
    return bool(TENANT_PATH.fullmatch(urlsplit(issuer).path)) and PERSONAL_ACCOUNTS_TENANT not in issuer


def named_endpoints() -> dict[str, str] | None:
    """For a provider without a discovery document: its four endpoints, if the settings name them all."""
    endpoints = {
        "authorization_endpoint": settings.OIDC_OP_AUTHORIZATION_ENDPOINT,
        "token_endpoint": settings.OIDC_OP_TOKEN_ENDPOINT,
        "userinfo_endpoint": settings.OIDC_OP_USER_ENDPOINT,
        "jwks_uri": settings.OIDC_OP_JWKS_ENDPOINT,
    }
    return endpoints if all(endpoints.values()) else None
