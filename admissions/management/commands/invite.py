from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.utils.translation import gettext as _

from admissions.accounts import audit, passwords, people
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
        with transaction.atomic():
            user = User.objects.filter(email=email).first() or User(email=email)
            if options["role"]:
                user.role = options["role"]
                people.save_person(user, audit.COMMAND_LINE)
            elif user.id is None:
                raise Refused(_("Nobody has the address %(email)s. Add them with --role.") % {"email": email})
            secret = passwords.make_link(user, audit.COMMAND_LINE)
        self.stdout.write((settings.PUBLIC_URL or "http://127.0.0.1:8000") + passwords.link_path(user, secret))
