"""Whose a campus account is: found by email address once, and by issuer and subject from then on."""

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils import timezone

from admissions.accounts import audit
from admissions.accounts.campus.claims import CampusAccount
from admissions.accounts.campus.refusals import Reason, SignInRefused
from admissions.models import CampusIdentity, User

SESSION_OWNER = "campus_user_id"


def sign_in(request: HttpRequest, account: CampusAccount) -> None:
    """Not through `auth.authenticate`, where every refusal counts towards a lockout: there is nothing to guess here."""
    user = _tied_user(account) or _tie(_added_user(account), account)
    auth.login(request, user, settings.SIGN_IN_BACKEND)
    request.session[SESSION_OWNER] = user.id


@transaction.atomic
def untie(user: User, actor: str) -> None:
    """Ends the sessions that the campus account opened. The next campus sign-in with the person's address ties anew."""
    deleted, _by_model = CampusIdentity.objects.filter(user=user).delete()
    if not deleted:
        return
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_OWNER) == user.id:
            session.delete()
    audit.record(actor, audit.Action.MANAGED, "campus untied", person=user)


def _tied_user(account: CampusAccount) -> User | None:
    return User.objects.filter(campus_identity__issuer=account.issuer, campus_identity__subject=account.subject).first()


def _added_user(account: CampusAccount) -> User:
    if not account.emails:
        raise SignInRefused(Reason.UNVERIFIED, "no usable email address")
    for email in account.emails:
        # Beyond ASCII, a change of case can turn one address into another: the Kelvin sign becomes "k".
        if user := User.objects.filter(email=email.lower() if email.isascii() else email).first():
            return user
    raise SignInRefused(Reason.NOT_ADDED)


def _tie(user: User, account: CampusAccount) -> User:
    try:
        with transaction.atomic():
            CampusIdentity.objects.create(user=user, issuer=account.issuer, subject=account.subject)
            audit.record(user.email, audit.Action.MANAGED, "campus tied", person=user)
    except IntegrityError:
        if _tied_user(account) != user:  # else the same account got there first, in another tab
            raise SignInRefused(Reason.TIED_TO_ANOTHER) from None
    return user
