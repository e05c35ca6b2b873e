"""Do jobs in a command's own processes, so that it needs no server. Running workers may take their share."""

import errno
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from django.db import connections
from django.db.models import QuerySet

from admissions.core.faults import disk_full_error, is_disk_full
from admissions.models import Job
from admissions.operations.execute import execute
from admissions.operations.sweeper import sweep

SECONDS_BETWEEN_LOOKS = 0.5
DISK_FULL_STATUS = errno.ENOSPC


def work_off(jobs: QuerySet[Job]) -> None:
    """In this process, oldest first, until none is queued."""
    queued_ids = jobs.filter(state=Job.State.QUEUED).order_by("id").values_list("id", flat=True)
    while job_id := queued_ids.first():
        execute(job_id)


def drain(jobs: QuerySet[Job], processes: int, meanwhile: Callable[[], None]) -> None:
    """Return once none of `jobs` is open. While child processes do them, `meanwhile` is called again and again."""
    children: list[BaseProcess] = []
    try:
        while jobs.filter(state__in=Job.OPEN).exists():
            sweep()
            children = _still_working(children)
            wanted = min(processes - len(children), jobs.filter(state=Job.State.QUEUED).count())
            children += [_start_child(jobs) for _ in range(wanted)]
            meanwhile()
            if children:
                wait([child.sentinel for child in children], timeout=SECONDS_BETWEEN_LOOKS)
            else:
                time.sleep(SECONDS_BETWEEN_LOOKS)
    finally:
        for child in children:
            child.kill()
            child.join()


def _still_working(children: list[BaseProcess]) -> list[BaseProcess]:
    """Raises if one has ended for lack of room, since the next would too."""
    alive = [child for child in children if child.is_alive()]
    if any(child.exitcode == DISK_FULL_STATUS for child in children):
        raise disk_full_error()
    return alive


def _start_child(jobs: QuerySet[Job]) -> BaseProcess:
    def work() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command to answer
        try:
            work_off(jobs)
        except Exception as error:
            if is_disk_full(error):
                sys.exit(DISK_FULL_STATUS)
            raise
        connections.close_all()

    connections.close_all()  # a connection must not cross a fork
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    return child
