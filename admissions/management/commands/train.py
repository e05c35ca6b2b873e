from argparse import ArgumentParser
from collections import Counter
from importlib import import_module
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from modeling.methods import solver, solvers_for

from admissions.core.errors import Refused
from admissions.jobs import queue
from admissions.management import base
from admissions.models import Run
from admissions.operations import local
from admissions.runs import control

SETTINGS = ("min_auc", "min_hosmer_lemeshow", "quota_factor", "quota_with_waitlist", "criteria_lag", "modelling_lags")


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Train on the years before YEAR and score it. Prints the run's id.")
        parser.add_argument("--year", type=base.year, required=True)
        parser.add_argument("--method", choices=[method.value for method in control.TRAINABLE])
        paper = parser.add_argument_group(_("Settings of the published method"))
        for name in SETTINGS[:3]:
            paper.add_argument(f"--{name.replace('_', '-')}", type=float)
        paper.add_argument("--quota-with-waitlist", action="store_true")
        paper.add_argument("--criteria-lag", type=int)
        paper.add_argument("--modelling-lags", type=int, nargs="+")

    def run(self, **options: Any) -> None:
        run = control.start(options["year"], options["method"], "", **{n: options[n] for n in SETTINGS})
        try:
            import_module("admissions.runs.steps")  # once, rather than in every process
            for name in solvers_for(run.methods):
                solver(name)
            local.drain(
                run.jobs.all(),
                settings.WORKERS,
                lambda: self.show_progress(_("Training"), control.progress(run)["percent"]),
            )
        except KeyboardInterrupt:
            queue.stop_run(run, Run.State.CANCELLED)
        run.refresh_from_db()
        for failure in control.failures(run):
            self.say(": ".join(str(part) for part in (_("Failed"), *failure.values()) if part))
        if run.state != Run.State.FINISHED:
            raise Refused(f"{_('Run %(id)s') % {'id': run.id}}: {run.get_state_display()}")
        if lacking := ", ".join(run.inputs["lacking"]):
            self.say(
                f"{_('The data has none of the following, so the features made from them were left out:')} {lacking}"
            )
        for method, gaps in sorted(Counter(run.rankings.exclude(gap="").values_list("method", flat=True)).items()):
            self.say(
                _("Departments that %(method)s cannot rank: %(number)s. The method column names their stand-in.")
                % {"method": method, "number": gaps}
            )
        self.say(
            _("Run %(id)s finished. Once it is published, committees see %(method)s first.")
            % {"id": run.id, "method": run.lead}
        )
        self.stdout.write(str(run.id))
