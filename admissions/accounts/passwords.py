"""One-time links that set a password, and API tokens. Of both, only a digest is stored."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from knox.models import AuthToken

from admissions.accounts import audit
from admissions.models import PasswordLink, User

LINK_LIFE = timedelta(days=7)
SECRET_BYTES = 24


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def working_links() -> QuerySet[PasswordLink]:
    """A link works for a week, until it is used, replaced or revoked, or its person signs in some other way."""
    not_signed_in_since = Q(user__last_login=None) | Q(user__last_login__lt=F("made_at"))
    return PasswordLink.objects.filter(not_signed_in_since, made_at__gt=timezone.now() - LINK_LIFE)


@transaction.atomic
def make_link(user: User, actor: str) -> str:
    """The secret of a link that replaces any earlier one."""
    secret = secrets.token_urlsafe(SECRET_BYTES)
    PasswordLink.objects.update_or_create(user=user, defaults={"digest": _digest(secret), "made_at": timezone.now()})
    audit.record(actor, audit.Action.MANAGED, "link made", person=user)
    return secret


def link_path(user: User, secret: str) -> str:
    return reverse("set-password", args=[urlsafe_base64_encode(str(user.id).encode()), secret])


def link_works(user: User | None, secret: str | None) -> bool:
    return bool(user and secret) and working_links().filter(user=user, digest=_digest(secret or "")).exists()


def people_with_working_links(secrets_by_id: dict[str, str]) -> list[tuple[User, str]]:
    """Of some links made earlier, those that still work, each with its person."""
    links = working_links().filter(digest__in=map(_digest, secrets_by_id.values())).select_related("user")
    return [(link.user, secrets_by_id[str(link.user_id)]) for link in links.order_by("user__email")]


def revoke_link(user: User, actor: str) -> None:
    revoked, _by_model = PasswordLink.objects.filter(user=user).delete()
    if revoked:
        audit.record(actor, audit.Action.MANAGED, "link revoked", person=user)


@transaction.atomic
def set_password(user: User, password: str) -> None:
    """Whoever had got in some other way is shut out: Django ends the sessions, and we the link and the tokens."""
    user.set_password(password)
    user.save(update_fields=["password"])
    PasswordLink.objects.filter(user=user).delete()
    audit.record(user.email, audit.Action.MANAGED, "password set", person=user)
    end_tokens(user, user.email)


def tokens_of(user: User) -> QuerySet[AuthToken]:
    return AuthToken.objects.filter(user=user, expiry__gt=timezone.now())


@transaction.atomic
def make_token(user: User) -> str:
    """It replaces any earlier one."""
    end_tokens(user, user.email)
    _row, token = AuthToken.objects.create(user)
    audit.record(user.email, audit.Action.MANAGED, "token made", person=user)
    return token


def end_tokens(user: User, actor: str) -> None:
    ended, _by_model = AuthToken.objects.filter(user=user).delete()
    if ended:
        audit.record(actor, audit.Action.MANAGED, "token ended", person=user)
