"""What all of Seatwise's commands share."""

import fcntl
import os
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import translation
from django.utils.translation import gettext as _

from admissions.core.calendar import local_year
from admissions.core.errors import Refused
from admissions.core.faults import DISK_FULL, is_disk_full
from admissions.imports.messages import Problem
from admissions.imports.understand import cells
from admissions.jobs import disk
from admissions.models import Run

MIGRATION_LOCK = 0x5EA7


class Command(BaseCommand):
    """Results go to stdout, in English; messages go to stderr, in the language of the user's locale.

    The database is brought up to date first.
    """

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }
    last_progress = ""

    def run_from_argv(self, argv: list[str]) -> None:
        locale = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
        with translation.override("zh-hant" if locale.startswith(("zh_TW", "zh_HK")) else "en"):
            super().run_from_argv(argv)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            disk.make_room_if_full()
            migrate()
            self.run(**options)
        except Exception as error:
            if reason := _reason_for(error):
                raise CommandError(reason) from error
            raise

    def run(self, **options: Any) -> None:
        raise NotImplementedError

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def show_progress(self, label: str, percent: int) -> None:
        """In steps of ten, since it is asked for more often than it changes."""
        if (message := f"{label}: {percent // 10 * 10}%") != self.last_progress:
            self.say(message)
        self.last_progress = message


def _reason_for(error: Exception) -> str | None:
    """None for an error that nobody expected."""
    if isinstance(error, Refused):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if is_disk_full(error):
        return str(DISK_FULL)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, OperationalError):
        return _("The database cannot be used: %(error)s") % {"error": error}
    return None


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
    """The type of an argument that is a year, ROC or Gregorian."""
    try:
        return cells.year(text)
    except Problem as problem:
        raise ArgumentTypeError(problem.text) from None


def add_run_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--year", type=year, required=True)
    parser.add_argument("--run", type=int, metavar="ID")


def finished_runs(year: int, run_id: int | None) -> list[Run]:
    """That run, or else all of the year's, newest first."""
    runs = Run.objects.filter(year=year, state=Run.State.FINISHED).order_by("-id")
    if found := list(runs if run_id is None else runs.filter(id=run_id)):
        return found
    raise Refused(_("%(year)s has no finished run, or not that one. Train it first.") % {"year": local_year(year)})
