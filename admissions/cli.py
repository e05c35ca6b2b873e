"""The `seatwise` command, which `manage.py` and `./run` also call."""

import atexit
import gc
import os
import sys

from admissions.core.home import home, keep_writes_at_home, secret


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "serve")
    try:
        _move_in(is_demo=arguments[0] == "demo")
    except OSError as error:  # before there are any translations
        sys.exit(f"SEATWISE_HOME: {error}")
    os.environ["DJANGO_SETTINGS_MODULE"] = "admissions.settings"
    # Work is spread over processes; threads on top of them would fight for the same cores.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    gc.set_threshold(200_000)  # rows by the million would otherwise set off the collector all the time
    atexit.register(gc.freeze)  # or it walks through every library once more, on the way out

    from django.core.management import execute_from_command_line

    execute_from_command_line(["seatwise", *arguments])


def _move_in(is_demo: bool) -> None:
    """Make what the settings need in SEATWISE_HOME, so that a full or read-only disk gives one plain line."""
    if is_demo:  # a folder of its own, and never the real database
        os.environ.update(SEATWISE_HOME=str(home() / "demo"), DATABASE_URL="", REDIS_URL="")
    keep_writes_at_home()
    if not os.environ.get("SEATWISE_SECRET_KEY"):
        secret("secret-key")
