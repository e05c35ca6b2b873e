"""Campus sign-in through OpenID Connect."""

from typing import Any

from mozilla_django_oidc.auth import OIDCAuthenticationBackend


class CampusBackend(OIDCAuthenticationBackend):
    """Signs in a person whom an admin has already added, by email address. It never creates an account or sets a role."""

    def verify_claims(self, claims: dict[str, Any]) -> bool:
        # Some campus providers leave the claim out, as they issue the addresses themselves.
        return bool(claims.get("email")) and claims.get("email_verified", True) in (True, "true")
