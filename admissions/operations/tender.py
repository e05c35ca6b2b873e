"""What the supervisor does in the database beside its worker: vouch for it, and sweep."""

import logging
import threading
from contextlib import suppress
from datetime import timedelta

from django.db import Error, connection
from django.utils import timezone

from admissions.core.faults import is_disk_full
from admissions.core.home import folder
from admissions.jobs import disk
from admissions.jobs.pulse import Pulse, local_pulses, seconds_between_beats
from admissions.models import Worker
from admissions.operations import idle, sweeper

SECONDS_BETWEEN_LOOKS_AT_START = 0.25
FORGOTTEN_AFTER = timedelta(days=1)
log = logging.getLogger(__name__)


def tend_jobs(worker_name: str, stop: threading.Event) -> None:
    pulse = Pulse(worker_name)
    _clear_leftovers()
    while not stop.is_set():
        has_started = pulse.last_beat() is not None
        try:
            _tend_once(worker_name, pulse)
        except Exception as error:  # this thread must outlive whatever goes wrong
            _report(error)
        if has_started:
            stop.wait(seconds_between_beats())
        else:
            _wait_for_first_beat(pulse, stop)
    with suppress(Error):
        Worker.objects.filter(name=worker_name).delete()


def _tend_once(worker_name: str, pulse: Pulse) -> None:
    disk.tend_reserve()
    disk.require_room()
    if last_beat := pulse.last_beat():
        Worker.objects.update_or_create(name=worker_name, defaults={"alive_at": last_beat})
    sweeper.sweep()
    idle.refresh_reports_when_idle()


def _report(error: Exception) -> None:
    if is_disk_full(error):
        # The connection stays open: SQLite deletes files with its last one, and needs room for them even to read.
        log.warning("The disk is full")
    elif isinstance(error, Error):
        log.warning("The database cannot be reached")
        connection.close()
    else:
        log.error("Sweeping failed", exc_info=error)


def _wait_for_first_beat(pulse: Pulse, stop: threading.Event) -> None:
    """For no longer than a beat. Jobs that wait for this worker are then sent as soon as it is there."""
    for _ in range(max(1, int(seconds_between_beats() / SECONDS_BETWEEN_LOOKS_AT_START))):
        if stop.wait(SECONDS_BETWEEN_LOOKS_AT_START) or pulse.last_beat():
            return


def _clear_leftovers() -> None:
    """Of processes that were killed. A temporary file may hold part of an upload."""
    long_ago = timezone.now() - FORGOTTEN_AFTER
    for pulse in local_pulses():
        if not pulse.beat_since(long_ago):
            pulse.forget()
    with suppress(OSError):
        for path in folder("tmp").iterdir():
            if path.is_file() and path.stat().st_mtime < long_ago.timestamp():
                path.unlink()
    with suppress(Error):
        Worker.objects.filter(alive_at__lt=long_ago).delete()
