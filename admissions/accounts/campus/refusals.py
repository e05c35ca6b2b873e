"""Why a campus sign-in let nobody in."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from admissions.core.errors import Refused


class Reason(TextChoices):
    """The label is what the sign-in page says."""

    NOT_SET_UP = (
        "not-set-up",
        _("Campus sign-in is not set up correctly. Use your password, and tell an admin."),
    )
    UNAVAILABLE = (
        "unavailable",
        _("The campus sign-in service is not answering properly. Try again later, or use your password."),
    )
    DECLINED = (
        "declined",
        _("The sign-in was cancelled, or the campus sign-in service refused it. Try again, or use your password."),
    )
    EXPIRED = (
        "expired",
        _("This sign-in has expired, was already used, or was started in another browser. Please start again."),
    )
    INVALID = (
        "invalid",
        _("The campus sign-in service's answer could not be verified. Use your password, and tell an admin."),
    )
    CLOCKS_DIFFER = (
        "clocks-differ",
        _("The clocks of Seatwise and the campus sign-in service disagree. Use your password, and tell an admin."),
    )
    OUTSIDER = (
        "outsider",
        _("That is a guest or personal account. Sign in with the account that your university gave you."),
    )
    UNVERIFIED = (
        "unverified",
        _("The campus sign-in service did not confirm your email address. Use your password, and tell an admin."),
    )
    NOT_ADDED = (
        "not-added",
        _("Campus sign-in did not let you in. An admin must first add your campus email address to Seatwise."),
    )
    TIED_TO_ANOTHER = (
        "tied-to-another",
        _("Your email address is tied to another campus account. Sign in with that one, or ask an admin to untie it."),
    )


class SignInRefused(Refused):
    """`detail` is for the log, so it never holds anything about the person."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason.label)
        self.reason = reason
        self.detail = detail
