"""The Celery application, and sending its one task, which takes a job's id.

Messages are acknowledged early, on purpose. With late acknowledgement Redis would hold a dead worker's task for the
visibility timeout (an hour), and would lose it on a restart or an eviction. The job's row is what counts, and
the sweeper sends it again within seconds.
"""

from celery import Celery
from django.conf import settings

TASK = "seatwise.work"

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
        broker_url=settings.REDIS_URL,
        worker_prefetch_multiplier=1,
        broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 0},
    )
else:
    folder = settings.HOME / "queue"
    folder.mkdir(exist_ok=True)
    app.conf.update(
        broker_url="filesystem://localhost",
        worker_prefetch_multiplier=0,  # a polling transport with a full prefetch window stalls for seconds
        broker_transport_options={"polling_interval": 0.1}
        | dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(folder)),
    )


def send(job_id: int) -> None:
    app.send_task(TASK, [job_id], ignore_result=True)
