"""The `seatwise` command, which `manage.py` and `./run` also call."""

import gc
import os
import sys

from admissions.core.home import home


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "serve")
    if arguments[0] == "demo":  # a folder of its own, and never the real database
        os.environ.update(SEATWISE_HOME=str(home() / "demo"), DATABASE_URL="", REDIS_URL="")
    os.environ["DJANGO_SETTINGS_MODULE"] = "admissions.settings"
    # Work is spread over processes; threads on top of them would fight for the same cores.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    gc.set_threshold(200_000)  # rows by the million would otherwise set off the collector all the time

    from django.core.management import execute_from_command_line

    execute_from_command_line(["seatwise", *arguments])
