"""Keep the web server and the Celery worker running, and stop them together."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from admissions.models import Worker
from admissions.operations import sweeper

log = logging.getLogger(__name__)


def web_command(host: str, port: int) -> list[str]:
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    options = f"--workers {min(settings.CORES + 1, 8)} --threads 4 --preload --timeout 300 --graceful-timeout 2"
    return [
        sys.executable,
        "-m",
        "gunicorn",
        "admissions.wsgi",
        "--bind",
        address,
        *options.split(),
        "--log-level=warning",
    ]


def worker_command() -> list[str]:
    options = f"--concurrency {settings.WORKERS} --without-gossip --without-mingle --without-heartbeat"
    celery = [
        sys.executable,
        "-m",
        "celery",
        "--quiet",
        "--app",
        "admissions.operations.worker",
        "worker",
        *options.split(),
    ]
    return ["nice", "-n", "15", *celery]  # pages come first while a run takes every core


def _signal(process: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


def _tend_jobs(name: str, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            Worker.objects.update_or_create(name=name, defaults={"alive_at": timezone.now()})
            sweeper.sweep()
            sweeper.refresh_reports_when_idle()
        except Error:
            log.warning("The database cannot be reached")
            connection.close()
        stop.wait(settings.JOB_LEASE.total_seconds() / 6)
    with suppress(Error):
        Worker.objects.filter(name=name).delete()


def supervise(commands: list[list[str]], tend_jobs: bool) -> None:
    """Run until interrupted. A command that dies is started again, with whatever it left behind killed first."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    # A checkout is not installed, and may be started from any folder.
    path = os.pathsep.join(filter(None, [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "C_FORCE_ROOT": "1", "CELERY_SKIP_CHECKS": "1"}

    def start(command: list[str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, start_new_session=True, env=environment, stdin=subprocess.DEVNULL)

    processes = [start(command) for command in commands]
    tender = threading.Thread(target=_tend_jobs, args=(f"{socket.gethostname()}:{os.getpid()}", stop), daemon=True)
    if tend_jobs:
        tender.start()
    while not stop.is_set():
        time.sleep(0.5)
        for i, process in enumerate(processes):
            if process.poll() is not None and not stop.is_set():
                log.warning("A server process ended with status %s; starting it again", process.returncode)
                _signal(process, signal.SIGKILL)
                processes[i] = start(commands[i])
    for process in processes:
        process.terminate()
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(3)
        _signal(process, signal.SIGKILL)  # an unfinished job is picked up again at the next start
    if tend_jobs:
        tender.join(3)
