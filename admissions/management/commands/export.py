import io
import sys
from argparse import ArgumentParser
from typing import Any

import pandas as pd
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.management import base
from admissions.models import Job, Ranking
from admissions.reports import exports, seats, tables
from admissions.runs import control, rankings

FROM_RUNS = {"rankings": exports.rankings, "forecast": seats.by_depth}


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Write CSV, from the published run or else the newest finished one.")
        parser.add_argument("what", choices=[*FROM_RUNS, "choices"])
        parser.add_argument("--method", choices=[method.value for method in control.TRAINABLE])
        base.add_run_arguments(parser)

    def run(self, **options: Any) -> None:
        table = self.from_run(options) if options["what"] in FROM_RUNS else exports.choices(options["year"])
        if table.empty and options["what"] == "choices":
            raise Refused(Job.Error.NO_APPLICANTS.label)
        if table.empty:
            self.say(_("No department has accepted or wait-listed anybody yet, so there is no list to forecast."))
        audit.record("", audit.Action.DOWNLOADED, options["what"], year=options["year"])
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        self.stdout.write(tables.to_csv(table), ending="")

    def from_run(self, options: dict[str, Any]) -> pd.DataFrame:
        runs, asked = base.finished_runs(options["year"], options["run"]), options["method"]
        run = max(runs, key=lambda run: (run.published, asked in run.methods))
        if (method := asked or run.lead) not in run.methods:
            raise Refused(
                _("Run %(id)s did not train %(method)s. Train it, or name another run with --run.")
                % {"id": run.id, "method": method}
            )
        facts = [_("Run %(id)s") % {"id": run.id}, _("Published") if run.published else _("Not published"), method]
        self.say(", ".join(facts + [_("Made on older data")] * control.is_stale(run)))
        return FROM_RUNS[options["what"]](run, rankings.of_run(run, Ranking.objects.all(), method).values())
