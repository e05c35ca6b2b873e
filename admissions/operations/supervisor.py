"""Keep the web server and the Celery worker running, and stop them together."""

import logging
import secrets
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from functools import partial

from django.conf import settings

from admissions.jobs import broker
from admissions.jobs.pulse import Pulse
from admissions.operations.processes import SECONDS_TO_STOP, Server
from admissions.operations.tender import tend_jobs
from admissions.operations.watchdog import Watchdog

WEB_TIMEOUT_SECONDS = 300
SECONDS_BETWEEN_LOOKS = 0.25
log = logging.getLogger(__name__)

# Runs in a thread of its own until the event is set.
Chore = Callable[[threading.Event], None]


def web_server(host: str, port: int) -> Server:
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    options = [
        f"--bind={address}",
        f"--workers={min(settings.CORES + 1, 8)}",
        "--threads=4",
        "--preload",
        f"--timeout={WEB_TIMEOUT_SECONDS}",
        "--graceful-timeout=2",
        "--no-control-socket",  # it would go in the user's home
        "--log-level=warning",
    ]
    return Server([sys.executable, "-m", "gunicorn", "admissions.wsgi", *options])


def supervise(servers: list[Server], with_worker: bool) -> None:
    """Run the servers until interrupted, and a worker if asked."""
    if not with_worker:
        _keep_running(servers, chores=[])
        return
    name = f"{socket.gethostname()}-{secrets.token_hex(4)}"
    pulse, probe_queue = Pulse(name), broker.probe_queue_name(name)
    worker = _celery_worker(name, [broker.job_queue_name(), probe_queue])
    _keep_running([*servers, worker], chores=[Watchdog(worker, pulse, probe_queue).watch, partial(tend_jobs, name)])
    pulse.forget()


def _celery_worker(name: str, queues: list[str]) -> Server:
    celery = [sys.executable, "-m", "celery", "--quiet", "--app=admissions.operations.worker", "worker"]
    options = [f"--concurrency={settings.WORKERS}", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    environment = {
        "SEATWISE_WORKER_NAME": name,
        "SEATWISE_WORKER_QUEUES": " ".join(queues),
        "C_FORCE_ROOT": "1",
        "CELERY_SKIP_CHECKS": "1",
    }
    return Server(["nice", "-n", "15", *celery, *options], environment)  # pages come first while a run takes every core


def _keep_running(servers: list[Server], chores: list[Chore]) -> None:
    """A server that dies is started again. A job that is unfinished at the end is picked up at the next start."""
    stop = _stop_on_signals()
    for server in servers:
        server.start()
    threads = [threading.Thread(target=chore, args=[stop], daemon=True) for chore in chores]
    for thread in threads:
        thread.start()
    while not stop.is_set():
        _restart_ended(servers)
        time.sleep(SECONDS_BETWEEN_LOOKS)
    for server in servers:
        server.process.terminate()
    for server in servers:
        server.wait_or_kill()
    for thread in threads:
        thread.join(SECONDS_TO_STOP)


def _restart_ended(servers: list[Server]) -> None:
    for server in servers:
        if (status := server.process.poll()) is not None:
            log.warning("A server process ended with status %s; starting it again", status)
            server.restart()


def _stop_on_signals() -> threading.Event:
    stop = threading.Event()
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # which is what `nohup` asks for
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda *_: stop.set())
    return stop
