from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from admissions.accounts import audit
from admissions.core.errors import Refused
from admissions.management import base
from admissions.models import Job, Run
from admissions.operations import local
from admissions.runs import control
from admissions.runs.progress import failures_of, progress_of
from admissions.runs.settings import ADJUSTABLE, TRAINABLE
from modeling.rankers import load_libraries, ranker_names


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.description = _("Train on the years before YEAR and score it. Prints the run's id.")
        parser.add_argument("--year", type=base.year, required=True)
        parser.add_argument("--method", choices=[method.value for method in TRAINABLE])
        paper = parser.add_argument_group(_("Settings of the published method"))
        for setting in ADJUSTABLE:
            option, label = f"--{setting.name.replace('_', '-')}", str(setting.label)
            if setting.kind is bool:
                paper.add_argument(option, action="store_true", help=label)
            elif setting.kind is tuple:
                paper.add_argument(option, type=int, nargs="+", help=label)
            else:
                paper.add_argument(option, type=setting.kind, help=label)

    def run(self, **options: Any) -> None:
        run = control.start(options["year"], options["method"], audit.COMMAND_LINE, options)
        try:
            self.work_on(run)
        except KeyboardInterrupt:
            control.stop(run, Run.State.CANCELLED)
        run.refresh_from_db()
        for failure in failures_of(run):
            parts = _("Failed"), failure.department, failure.solver, failure.year, failure.error
            self.say(": ".join(str(part) for part in parts if part))
        if run.state != Run.State.FINISHED:
            raise Refused(f"{_('Run %(id)s') % {'id': run.id}}: {run.get_state_display()}")
        self.report(run)
        self.stdout.write(str(run.id))

    def work_on(self, run: Run) -> None:
        """While one process reads the data, this one loads the rankers, so that those that it forks next start at once."""

        def show_progress() -> None:
            self.show_progress(_("Training"), progress_of(run).percent)

        def load_rankers() -> None:
            show_progress()
            load_libraries(ranker_names(run.methods))

        local.drain(run.jobs.filter(kind=Job.Kind.PREPARE), processes=1, meanwhile=load_rankers)
        local.drain(run.jobs.all(), settings.WORKERS, meanwhile=show_progress)

    def report(self, run: Run) -> None:
        if run.is_untested:
            self.say(
                _("No past year has outcomes, so only the market model was run. It is untested on your own records.")
            )
        if run.inputs and run.inputs.lacking:
            text = _("The data has none of the following, so the features made from them were left out:")
            self.say(f"{text} {', '.join(run.inputs.lacking)}")
        gaps = Counter(run.rankings.exclude(gap="").values_list("method", flat=True))
        for method, departments in sorted(gaps.items()):
            text = _("Departments that %(method)s cannot rank: %(number)s. The method column names their stand-in.")
            self.say(text % {"method": method, "number": departments})
        text = _("Run %(id)s finished. Once it is published, committees see %(method)s first.")
        self.say(text % {"id": run.id, "method": run.lead})
