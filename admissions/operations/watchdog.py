"""Prove that a worker can do a task, by sending it some, and kill one that cannot.

A worker with no process free for a probe is doing jobs, and those keep its pulse going as well.
"""

import logging
import threading
import time
from contextlib import suppress
from datetime import datetime

from admissions.jobs import broker
from admissions.jobs.pulse import BEATS_PER_LEASE, Pulse, seconds_between_beats
from admissions.operations.processes import Server

# It takes up to a beat to notice the last answer, and one more is left for the restart.
MOST_UNANSWERED_PROBES = BEATS_PER_LEASE - 2
SECONDS_TO_START = 60
log = logging.getLogger(__name__)


class Watchdog:
    def __init__(self, worker: Server, pulse: Pulse, probe_queue: str) -> None:
        self.worker, self.pulse, self.probe_queue = worker, pulse, probe_queue
        self.watched_pid: int | None = None
        self.last_beat: datetime | None = None
        self.starting_until = 0.0
        self.unanswered_probes = 0
        self.broker_fault = ""

    def watch(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self._check_pulse()
            self._send_probe()
            stop.wait(seconds_between_beats())
        with suppress(Exception):
            broker.purge(self.probe_queue)

    def _check_pulse(self) -> None:
        last_beat = self.pulse.last_beat()
        if self.worker.process.pid != self.watched_pid:
            self.watched_pid = self.worker.process.pid
            self.unanswered_probes, self.starting_until = 0, time.monotonic() + SECONDS_TO_START
        elif last_beat != self.last_beat:
            self.unanswered_probes, self.starting_until = 0, 0.0
        elif self.unanswered_probes >= MOST_UNANSWERED_PROBES and time.monotonic() > self.starting_until:
            log.warning("The worker takes no tasks; replacing it")
            self.worker.kill()
        self.last_beat = last_beat

    def _send_probe(self) -> None:
        """A probe that cannot be sent says nothing against the worker, and a new one would fare no better."""
        try:
            broker.send_probe(self.probe_queue)
        except Exception as error:
            fault = type(error).__name__
            if fault != self.broker_fault:
                log.warning("The broker takes no tasks (%s)", fault)
            self.unanswered_probes, self.broker_fault = 0, fault
        else:
            self.unanswered_probes, self.broker_fault = self.unanswered_probes + 1, ""
