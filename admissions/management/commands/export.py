import io
import sys
from argparse import ArgumentParser
from typing import Any

import pandas as pd
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.management import base
from admissions.models import Choice, Job, Method, Run, Year
from admissions.reports import exports, spreadsheets
from admissions.runs.rankings import rankings_to_show
from admissions.runs.settings import TRAINABLE
from admissions.runs.staleness import is_stale
from admissions.seats.progress import progress_of
from admissions.seats.waitlists import simulated_waitlists
from modeling.seats.merit import has_scores

OF_A_RUN = ["rankings", "forecast", "cutoffs", "waitlists", "seats", "calls"]
WITHOUT_A_RUN = {"results": exports.export_results, "choices": exports.export_choices, "quotas": exports.export_quotas}


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Write CSV, from the published run or else the newest finished one.")
        parser.add_argument("what", choices=[*OF_A_RUN, *WITHOUT_A_RUN])
        parser.add_argument("--method", choices=[method.value for method in TRAINABLE])
        parser.add_argument("--all", action="store_true", help=_("with waitlists: every rival too"))
        base.add_run_arguments(parser)

    def run(self, **options: Any) -> None:
        table = self.table_to_export(
            options["what"], options["year"], options["run"], options["method"], options["all"]
        )
        audit.record(audit.COMMAND_LINE, audit.Action.DOWNLOADED, options["what"], year=options["year"])
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        self.stdout.write(spreadsheets.to_csv(table), ending="")

    def table_to_export(
        self, what: str, year: int, run_id: int | None, method: str | None, with_rivals: bool
    ) -> pd.DataFrame:
        if what in WITHOUT_A_RUN:
            return _table_without_a_run(what, year)
        run = max(base.finished_runs(year, run_id), key=lambda run: (run.published, method in run.methods))
        method = _method_for(what, run, method)
        self.announce_source(run, method)
        match what:
            case "rankings":
                return exports.export_rankings(rankings_to_show(run, method))
            case "cutoffs":
                self.name_those_without_scores(year)
                return exports.export_cutoffs(run, rankings_to_show(run, method))
            case "seats":
                return exports.export_seats(run)
            case "waitlists":
                return self.waitlists(run, with_rivals)
            case "calls":
                why = _("There is nobody to phone about a seat before the decisions, or after the placements.")
                return self.saying_if_empty(exports.export_calls(run), why)
            case _:
                why = _("No department has accepted or wait-listed anybody yet, so there is no list to forecast.")
                return self.saying_if_empty(exports.export_forecast(run, rankings_to_show(run, method)), why)

    def saying_if_empty(self, table: pd.DataFrame, why: str) -> pd.DataFrame:
        if table.empty:
            self.say(why)
        return table

    def waitlists(self, run: Run, with_rivals: bool) -> pd.DataFrame:
        if with_rivals and not simulated_waitlists(run):
            text = _(
                "The run did not have the whole country's lists and quotas, so there is no forecast for the rivals."
            )
            self.say(text)
        return exports.export_waitlists(run, with_rivals)

    def name_those_without_scores(self, year: int) -> None:
        left_out = _(
            "%(name)s is left out, since too few of its applicants have a total score: %(scored)s of %(total)s."
        )
        partly_counted = _("%(name)s: only the applicants who have a total score are counted, %(scored)s of %(total)s.")
        for row in progress_of(year):
            counts = {"name": row.department_name, "scored": row.scored, "total": row.still_in}
            if not has_scores(row.scored, row.still_in):
                self.say(left_out % counts)
            elif row.scored < row.still_in:
                self.say(partly_counted % counts)

    def announce_source(self, run: Run, method: str) -> None:
        if method not in run.methods:
            text = _("Run %(id)s did not train %(method)s. Train it, or name another run with --run.")
            raise Refused(text % {"id": run.id, "method": method})
        facts = [_("Run %(id)s") % {"id": run.id}, _("Published") if run.published else _("Not published"), method]
        if is_stale(run):
            facts.append(_("Made on older data"))
        self.say(", ".join(facts))


def _table_without_a_run(what: str, year: int) -> pd.DataFrame:
    on_file = Choice.objects if what == "choices" else Year.objects
    if not on_file.filter(year=year).exists():
        raise Refused(Job.Error.NO_APPLICANTS.label)
    return WITHOUT_A_RUN[what](year)


def _method_for(what: str, run: Run, asked: str | None) -> str:
    if what in ("seats", "calls") and asked not in (None, run.lead):
        raise Refused(_("This export rests on the method that committees see first. Leave out --method."))
    if what == "cutoffs" and Method.CHOICE in run.methods:
        return asked or Method.CHOICE  # as in the planner
    return asked or run.lead
