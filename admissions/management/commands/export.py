import io
import sys
from argparse import ArgumentParser
from typing import Any

import pandas as pd
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.management import base
from admissions.models import Job, Method, Run, Year
from admissions.reports import exports, spreadsheets
from admissions.runs.rankings import rankings_to_show
from admissions.runs.settings import TRAINABLE
from admissions.runs.staleness import is_stale
from admissions.seats.progress import progress_of
from admissions.seats.waitlists import simulated_waitlists
from modeling.seats.merit import has_scores


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Write CSV, from the published run or else the newest finished one.")
        parser.add_argument(
            "what",
            choices=["rankings", "forecast", "cutoffs", "waitlists", "seats", "calls", "results", "choices", "quotas"],
        )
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
        if what == "choices":
            if (choices := exports.export_choices(year)).empty:
                raise Refused(Job.Error.NO_APPLICANTS.label)
            return choices
        if what in ("results", "quotas"):
            if not Year.objects.filter(year=year).exists():
                raise Refused(Job.Error.NO_APPLICANTS.label)
            return exports.export_results(year) if what == "results" else exports.export_quotas(year)
        run = max(base.finished_runs(year, run_id), key=lambda run: (run.published, method in run.methods))
        if what in ("seats", "calls") and method not in (None, run.lead):
            raise Refused(_("This export rests on the method that committees see first. Leave out --method."))
        if what == "cutoffs" and method is None and Method.CHOICE in run.methods:
            method = Method.CHOICE  # as in the planner
        self.announce_source(run, method or run.lead)
        if what == "waitlists":
            if with_rivals and not simulated_waitlists(run):
                self.say(
                    _(
                        "The run did not have the whole country's lists and quotas, so there is no forecast for the rivals."
                    )
                )
            return exports.export_waitlists(run, with_rivals)
        if what == "seats":
            return exports.export_seats(run)
        if what == "calls":
            if (calls := exports.export_calls(run)).empty:
                self.say(_("There is nobody to phone about a seat before the decisions, or after the placements."))
            return calls
        rankings = rankings_to_show(run, method or run.lead)
        if what == "rankings":
            return exports.export_rankings(rankings)
        if what == "cutoffs":
            self.name_those_without_scores(year)
            return exports.export_cutoffs(run, rankings)
        if (forecast := exports.export_forecast(run, rankings)).empty:
            self.say(_("No department has accepted or wait-listed anybody yet, so there is no list to forecast."))
        return forecast

    def name_those_without_scores(self, year: int) -> None:
        for row in progress_of(year):
            counts = {"name": row.department_name, "scored": row.scored, "total": row.still_in}
            if not has_scores(row.scored, row.still_in):
                self.say(
                    _(
                        "%(name)s is left out, since too few of its applicants have a total score: %(scored)s of %(total)s."
                    )
                    % counts
                )
            elif row.scored < row.still_in:
                self.say(
                    _("%(name)s: only the applicants who have a total score are counted, %(scored)s of %(total)s.")
                    % counts
                )

    def announce_source(self, run: Run, method: str) -> None:
        if method not in run.methods:
            text = _("Run %(id)s did not train %(method)s. Train it, or name another run with --run.")
            raise Refused(text % {"id": run.id, "method": method})
        facts = [_("Run %(id)s") % {"id": run.id}, _("Published") if run.published else _("Not published"), method]
        if is_stale(run):
            facts.append(_("Made on older data"))
        self.say(", ".join(facts))
