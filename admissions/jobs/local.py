"""Do jobs in a command's own processes, so that it needs no server. Running workers may take their share."""

import multiprocessing
import signal
import time
from collections.abc import Callable
from multiprocessing.connection import wait

from django.db import connections
from django.db.models import QuerySet

from admissions.jobs import queue
from admissions.jobs.execute import execute
from admissions.models import Job


def work_off(jobs: QuerySet[Job]) -> None:
    while job_id := jobs.filter(state=Job.State.QUEUED).order_by("id").values_list("id", flat=True).first():
        execute(job_id)


def _child(jobs: QuerySet[Job]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    work_off(jobs)
    connections.close_all()


def drain(jobs: QuerySet[Job], processes: int, report: Callable[[], None]) -> None:
    """Return once none of `jobs` is open, calling `report` about twice a second."""
    children: list[multiprocessing.process.BaseProcess] = []
    try:
        while jobs.filter(state__in=Job.OPEN).exists():
            queue.sweep()
            report()
            children = [child for child in children if child.is_alive()]
            wanted = min(processes - len(children), jobs.filter(state=Job.State.QUEUED).count())
            connections.close_all()  # a connection must not cross a fork
            for _ in range(wanted):
                children.append(multiprocessing.get_context("fork").Process(target=_child, args=(jobs,)))
                children[-1].start()
            if children:
                wait([child.sentinel for child in children], timeout=0.5)
            else:
                time.sleep(0.2)
    finally:
        for child in children:
            child.kill()
            child.join()
