"""What all of Seatwise's commands share."""

import fcntl
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from admissions.errors import Refused
from admissions.imports import cells
from admissions.imports.messages import Problem
from admissions.models import Run

MIGRATION_LOCK = 0x5EA7


class Command(BaseCommand):
    """Results go to stdout and messages to stderr. The database is brought up to date first."""

    requires_system_checks: list[str] = []
    said = ""

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            migrate()
            self.run(**options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from refusal
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error

    def run(self, **options: Any) -> None:
        raise NotImplementedError

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def say_once(self, message: str) -> None:
        """For progress, which is asked for more often than it changes."""
        if message != self.said:
            self.say(message)
        self.said = message


def migrate() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        # Two commands may start together, on one machine or on several.
        with open(settings.HOME / "migration.lock", "w") as lock, connection.cursor() as cursor:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if connection.vendor == "postgresql":
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            call_command("migrate", verbosity=0, skip_checks=True)
        connection.close()


def year(text: str) -> int:
    try:
        return cells.year(text)
    except Problem:
        raise ArgumentTypeError(f"{text} is not a year, such as 2024 or 113") from None


def add_run_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--year", type=year, required=True)
    parser.add_argument("--run", type=int, metavar="ID")


def finished_run(year: int, run_id: int | None, *order: str) -> Run:
    """That run, or else the first in `order`, then the newest."""
    runs = Run.objects.filter(year=year, state=Run.State.FINISHED)
    if run := (runs if run_id is None else runs.filter(id=run_id)).order_by(*order, "-id").first():
        return run
    raise Refused(f"{year} has no finished run{'' if run_id is None else f' {run_id}'}. Run `train --year {year}`.")
