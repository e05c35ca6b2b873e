"""The Celery application, and sending its two tasks: one takes a job's id, and the other probes a worker.

Messages are acknowledged early, on purpose. With late acknowledgement Redis would hold a dead worker's task for the
visibility timeout (an hour), and would lose it on a restart or an eviction. The job's row is what counts, and
the sweeper sends it again within seconds.
"""

import hashlib
import os
from functools import cache

from celery import Celery
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from kombu import Queue

from admissions.core.home import folder
from admissions.jobs import redis_url

WORK_TASK = "seatwise.work"
PROBE_TASK = "seatwise.probe"
HEALTH_TIMEOUT_SECONDS = 1

for variable in ("CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL", "CELERY_RESULT_BACKEND"):
    os.environ.pop(variable, None)  # they are another application's, and Celery would put them before our settings

app = Celery("seatwise")
app.conf.update(
    task_ignore_result=True,
    task_acks_late=False,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_max_memory_per_child=1_000_000,  # in kilobytes, checked between jobs
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=redis_url.for_celery(settings.REDIS_URL),
        worker_prefetch_multiplier=1,
        broker_transport_options={
            "socket_timeout": 5,
            "socket_connect_timeout": 2,
            "max_retries": 0,
            "global_keyprefix": "seatwise:",
            # An acknowledgement that cannot reach Redis keeps its place in the prefetch window for good, and a
            # worker whose window is full never asks Redis for anything again. So acknowledge in memory only.
            "ack_emulation": False,
        },
    )
else:
    app.conf.update(
        broker_url="filesystem://localhost",
        broker_transport="admissions.jobs.folder_transport:Transport",
        worker_prefetch_multiplier=0,  # a polling transport with a full prefetch window stalls for seconds
        broker_transport_options={"polling_interval": 0.1}
        | dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(folder("queue"))),
    )


@cache
def installation_id() -> str:
    """The same for all who use this database, however they reach it, and another for a restored backup or a copy."""
    created_at = MigrationRecorder(connection).migration_qs.earliest("id").applied
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT oid, datname FROM pg_database WHERE datname = current_database()")
        else:
            cursor.execute("SELECT file FROM pragma_database_list WHERE name = 'main'")
        return hashlib.sha256(f"{created_at.isoformat()} {cursor.fetchone()}".encode()).hexdigest()[:12]


def job_queue_name() -> str:
    return f"{installation_id()}.jobs"


def probe_queue_name(worker_name: str) -> str:
    return f"{installation_id()}.probes.{worker_name}"


def queue_named(name: str) -> Queue:
    """Not declared, so that the broker holds nothing but waiting messages and has nothing to forget in a restart."""
    return Queue(name, routing_key=name, no_declare=True)


def send(*job_ids: int) -> None:
    queue = queue_named(job_queue_name())
    with app.connection_for_write() as broker:
        for job_id in job_ids:
            app.send_task(WORK_TASK, [job_id], queue=queue, connection=broker, ignore_result=True)


def send_probe(queue_name: str) -> None:
    """It takes the place of one that still waits."""
    with app.connection_for_write() as broker:
        broker.default_channel.queue_purge(queue_name)
        app.send_task(PROBE_TASK, queue=queue_named(queue_name), connection=broker, ignore_result=True)


def purge(queue_name: str) -> None:
    with app.connection_for_write() as broker:
        broker.default_channel.queue_purge(queue_name)


def answers() -> bool:
    """Whether the broker can be reached in the way that tasks are sent. Opening a channel pings Redis."""
    timeouts = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), HEALTH_TIMEOUT_SECONDS)
    try:
        with app.connection_for_write(transport_options=timeouts) as broker:
            return broker.default_channel is not None
    except Exception:  # a bad URL, too
        return False
