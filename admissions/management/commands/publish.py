from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.calendar import local_year
from admissions.core.errors import Refused
from admissions.management import base
from admissions.runs.progress import failure_warning
from admissions.seats import publishing


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Show the newest finished run of a year, or the one named, to committees.")
        base.add_run_arguments(parser)
        parser.add_argument(
            "--accept-failures", action="store_true", help=_("publish it even if some of its parts failed")
        )

    def run(self, **options: Any) -> None:
        run = base.finished_runs(options["year"], options["run"])[0]
        if warning := failure_warning(run):
            if not options["accept_failures"]:
                advice = _("Train again, or publish it as it is with --accept-failures.")
                raise Refused(f"{warning} {advice}")
            self.say(warning)
        publishing.publish(run, audit.COMMAND_LINE, accept_failures=options["accept_failures"])
        self.say(_("Published run %(id)s of %(year)s.") % {"id": run.id, "year": local_year(run.year)})
