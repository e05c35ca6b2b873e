import io
import sys
from argparse import ArgumentParser
from typing import Any

import pandas as pd

from admissions import audit
from admissions.errors import Refused
from admissions.management import base
from admissions.models import Ranking
from admissions.reports import exports, seats, tables
from admissions.runs import control, rankings

FROM_RUNS = {"rankings": exports.rankings, "forecast": seats.by_depth}


class Command(base.Command):
    help = "Write CSV, from the published run or else the newest finished one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=[*FROM_RUNS, "choices"])
        parser.add_argument("--method", choices=[method.value for method in control.TRAINABLE])
        base.add_run_arguments(parser)

    def run(self, **options: Any) -> None:
        table = self.from_run(options) if options["what"] in FROM_RUNS else exports.choices(options["year"])
        if table.empty and options["what"] == "choices":
            raise Refused(f"{options['year']} has no choices. Load its files first.")
        if table.empty:
            self.say("No department has accepted or wait-listed anybody yet, so there is no list to forecast.")
        audit.record("", audit.Action.DOWNLOADED, options["what"], year=options["year"])
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        self.stdout.write(tables.to_csv(table), ending="")

    def from_run(self, options: dict[str, Any]) -> pd.DataFrame:
        run = base.finished_run(options["year"], options["run"], "-published")
        method = options["method"] or run.lead
        if method not in run.methods:
            raise Refused(f"Run {run.id} did not train `{method}`. Train it, or name another run with --run.")
        stale = " The data has changed since." * control.is_stale(run)
        self.say(f"Run {run.id} ({'published' if run.published else 'not published'}), method {method}.{stale}")
        return FROM_RUNS[options["what"]](run, rankings.of_run(run, Ranking.objects.all(), method).values())
