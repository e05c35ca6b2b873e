from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from admissions.models.base import one_of
from admissions.models.catalogue import Department


class Role(models.TextChoices):
    MEMBER = "member", _("Committee member")
    OFFICE = "office", _("Admissions office")
    ADMIN = "admin", _("Admin")


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(email__iexact=username)


class User(AbstractBaseUser):
    email = models.EmailField(_("Email"), unique=True)
    name = models.CharField(_("Name"), max_length=100, blank=True)
    role = models.TextField(_("Role"), choices=Role, default=Role.MEMBER)
    departments = models.ManyToManyField(Department, blank=True, related_name="members", verbose_name=_("Departments"))

    USERNAME_FIELD = "email"
    objects: ClassVar[Users] = Users()

    class Meta:
        constraints = [
            one_of("role", Role, "user_role"),
            models.UniqueConstraint(Lower("email"), name="one_user_per_email"),
        ]

    def __str__(self) -> str:
        return self.name or self.email

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.email = self.email.lower()
        super().save(*args, **kwargs)

    @property
    def is_office(self) -> bool:
        return self.role in (Role.OFFICE, Role.ADMIN)

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN


class PasswordLink(models.Model):
    """The newest link with which somebody can set their password; see `accounts.passwords`."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    digest = models.TextField()
    made_at = models.DateTimeField()


class Submission(models.Model):
    """A form that has just been acted on, and where it led; see `web.once`."""

    digest = models.TextField(primary_key=True)
    redirect = models.TextField()
    sent_at = models.DateTimeField(auto_now_add=True)
