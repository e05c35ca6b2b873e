from argparse import ArgumentParser
from typing import Any

from admissions.management import base
from admissions.runs import control


class Command(base.Command):
    help = "Show the newest finished run of a year, or the one named, to committees."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_run_arguments(parser)

    def run(self, **options: Any) -> None:
        run = base.finished_run(options["year"], options["run"])
        control.publish(run, "")
        self.say(f"Published run {run.id} of {run.year}.")
