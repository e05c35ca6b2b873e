from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.management import base
from admissions.runs import control


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Show the newest finished run of a year, or the one named, to committees.")
        base.add_run_arguments(parser)

    def run(self, **options: Any) -> None:
        run = base.finished_runs(options["year"], options["run"])[0]
        control.publish(run, audit.COMMAND_LINE)
        self.say(_("Published run %(id)s of %(year)s.") % {"id": run.id, "year": run.year})
