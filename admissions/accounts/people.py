"""Adding, changing and removing people. There is always an admin once there has been one."""

import secrets
from collections.abc import Iterable

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from admissions.accounts import audit, passwords
from admissions.core.errors import Refused
from admissions.models import Department, Role, Site, User


def has_admin() -> bool:
    return User.objects.filter(role=Role.ADMIN).exists()


@transaction.atomic
def setup_token() -> str | None:
    """While there is no admin, what the first one must show to create their account."""
    site = Site.lock()
    if has_admin():
        return None
    if not site.setup_token:
        site.setup_token = secrets.token_urlsafe(passwords.SECRET_BYTES)
        site.save(update_fields=["setup_token"])
    return site.setup_token


def is_setup_token(token: str) -> bool:
    expected = Site.get().setup_token
    return bool(expected) and constant_time_compare(token, expected) and not has_admin()


def end_setup_link() -> None:
    Site.objects.update(setup_token="")


def still_waiting() -> QuerySet[User]:
    """Those who have no password and have never signed in."""
    return User.objects.filter(Q(password="") | Q(password__startswith=UNUSABLE_PASSWORD_PREFIX), last_login=None)


def require_free_email(email: str, wanted_by: User) -> None:
    if User.objects.filter(email__iexact=email).exclude(id=wanted_by.id).exists():
        raise Refused(_("Somebody already has the address %(email)s.") % {"email": email})


def _access_of(user: User) -> dict[str, object]:
    departments = ", ".join(user.departments.order_by("name").values_list("name", flat=True))
    return {"email": user.email, "name": user.name, "role": user.role, "departments": departments}


@transaction.atomic
def save_person(user: User, actor: str, departments: Iterable[Department] | None = None) -> None:
    """Add somebody or save their changes, and with `departments` replace theirs."""
    Site.lock()
    stored = User.objects.filter(id=user.id).first()
    require_free_email(user.email, user)
    if stored and stored.is_admin and not user.is_admin:
        _require_another_admin(user)
    before = _access_of(stored) if stored else {}

    if not user.password:
        user.set_unusable_password()
    user.save(update_fields=["email", "name", "role"] if stored else None)
    if departments is not None:
        user.departments.set(departments)
    if facts := audit.changes(before, _access_of(user)):
        audit.record(actor, audit.Action.MANAGED, "person changed" if stored else "person added", facts, person=user)
    if stored and stored.email != user.email:  # it may have been sent to the wrong address
        passwords.revoke_link(user, actor)
    if user.is_admin:
        end_setup_link()


@transaction.atomic
def remove_person(user: User, actor: str) -> None:
    """Their tokens go with the account, and a session without an account signs nobody in."""
    Site.lock()
    _require_another_admin(user)
    audit.record(actor, audit.Action.MANAGED, "person removed", audit.changes({}, _access_of(user)), person=user)
    user.delete()


def _require_another_admin(leaving: User) -> None:
    if not User.objects.filter(role=Role.ADMIN).exclude(id=leaving.id).exists():
        raise Refused(_("There must be at least one admin."))
