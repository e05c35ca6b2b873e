from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from admissions.accounts import audit, people
from admissions.core.errors import Refused
from admissions.management import base
from admissions.models import Role, User


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _(
            "Print a one-time link with which a person sets their password; with --role, add them or change their role."
        )
        parser.add_argument("email")
        parser.add_argument("--role", choices=Role.values)

    def run(self, **options: Any) -> None:
        try:
            validate_email(email := options["email"].lower())
        except ValidationError:
            raise Refused(_("%(email)s is not an email address.") % {"email": email}) from None
        if options["role"]:
            User.objects.update_or_create(email=email, defaults={"role": options["role"]})
        if (user := User.objects.filter(email=email).first()) is None:
            raise Refused(_("Nobody has the address %(email)s. Add them with --role.") % {"email": email})
        audit.record(audit.COMMAND_LINE, audit.Action.MANAGED, f"{email}: {user.role} link")
        self.stdout.write((settings.PUBLIC_URL or "http://127.0.0.1:8000") + people.password_link(user))
