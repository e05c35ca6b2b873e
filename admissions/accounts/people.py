"""Accounts, and the one-time links that set their passwords."""

from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.models import Role, Site, User


def password_link(user: User) -> str:
    """A path that works once, for a week: setting the password or signing in ends it."""
    return reverse(
        "set-password", args=[urlsafe_base64_encode(str(user.id).encode()), default_token_generator.make_token(user)]
    )


def setup_token() -> str | None:
    """While there is no admin, what the first one must show to create their account."""
    return (
        None if User.objects.filter(role=Role.ADMIN).exists() else signing.Signer(salt="setup").signature("first admin")
    )


def keep_an_admin(leaving: User) -> None:
    Site.lock()
    if not User.objects.filter(role=Role.ADMIN).exclude(id=leaving.id).exists():
        raise Refused(_("There must be at least one admin."))


@transaction.atomic
def remove(user: User, actor: str) -> None:
    """Their tokens go with the account, and a session without an account signs nobody in."""
    keep_an_admin(user)
    audit.record(actor, audit.Action.MANAGED, f"− {user.email}")
    user.delete()
