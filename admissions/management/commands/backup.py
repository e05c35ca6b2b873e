from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from admissions.management import base
from admissions.operations import backups


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Write everything to one file, while people go on working.")
        parser.add_argument("file", type=Path, metavar="FILE")

    def run(self, **options: Any) -> None:
        backups.backup(options["file"])
        self.say(_("Wrote %(file)s. It holds personal data and is not encrypted.") % options)
