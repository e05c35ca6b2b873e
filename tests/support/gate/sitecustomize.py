"""Loaded by Python into every process of an installation that has a `Gate`; it holds a worker's jobs at their start."""

import os
import sys
import time
from pathlib import Path


def is_held(job):
    """A run's pieces pass until one has stored a ranking, so that the run is held in its middle."""
    is_closed = Path(os.environ["TEST_GATE"], f"{job.kind}.closed").exists()
    return is_closed and (job.kind != "solve" or job.run.rankings.filter(gap="").exists())


def install_gate(**signal_arguments):
    from admissions.operations import handlers

    def work_on_when_let_through(job):
        if is_held(job):
            Path(os.environ["TEST_GATE"], f"{job.kind}.held.{job.id}").touch()
            while Path(os.environ["TEST_GATE"], f"{job.kind}.closed").exists():
                time.sleep(0.05)
        work_on(job)

    task_prerun.disconnect(install_gate)
    work_on, handlers.work_on = handlers.work_on, work_on_when_let_through


if "celery" in sys.orig_argv:
    from celery.signals import task_prerun

    task_prerun.connect(install_gate)
