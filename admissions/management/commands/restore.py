from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from admissions.management import base
from admissions.operations import backups


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Load a backup, all or nothing.")
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help=_("replace whatever data is here"))

    def run(self, **options: Any) -> None:
        backups.restore(options["file"], options["replace"])
        self.say(_("Restored %(file)s.") % options)
