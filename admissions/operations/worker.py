"""What a Celery worker loads: the application, with its tasks. The supervisor names the worker and its queues."""

import logging
import os

from admissions.core.faults import is_disk_full
from admissions.jobs.broker import PROBE_TASK, WORK_TASK, app, queue_named
from admissions.jobs.pulse import Pulse, beating
lazy from admissions.operations.execute import execute  # Celery loads this module before it has set Django up

log = logging.getLogger(__name__)
pulse = Pulse(os.environ["SEATWISE_WORKER_NAME"])
app.conf.task_queues = [queue_named(name) for name in os.environ["SEATWISE_WORKER_QUEUES"].split()]


@app.task(name=PROBE_TASK)
def probe() -> None:
    pulse.beat()


@app.task(name=WORK_TASK)
def work(job_id: int) -> None:
    pulse.beat()
    with beating(pulse.beat):
        try:
            execute(job_id)
        except Exception as error:
            if not is_disk_full(error):
                raise
            log.warning("The disk is full. Job %s waits for room", job_id)
