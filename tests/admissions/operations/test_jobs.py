from datetime import timedelta

import pytest
from django.utils import timezone

from admissions.jobs import queue
from admissions.models import Job, Run, Score, Upload, UploadFile
from admissions.operations.execute import execute
from admissions.operations.sweeper import sweep
from admissions.runs import control
from tests.support.office import load, send, synthetic_files, train, work


def go_silent():
    Job.objects.update(alive_at=timezone.now() - timedelta(hours=1))
    sweep()


@pytest.fixture
def run():
    load(synthetic_files())
    return control.start(2026, "paper-bic", "")


def test_a_task_delivered_twice_is_done_once(run):
    work()
    scores = Score.objects.count()
    for job in run.jobs.all():
        execute(job.id)
    assert (Score.objects.count(), set(run.jobs.values_list("attempts", flat=True))) == (scores, {1})


def test_a_worker_that_was_given_up_on_cannot_write(run):
    slow = queue.claim(run.jobs.get().id)
    go_silent()
    assert queue.claim(slow.id).attempts == 2
    with pytest.raises(queue.Superseded), queue.completing(slow):
        pass


def test_a_job_that_keeps_losing_its_worker_fails_and_says_so(run):
    for _ in range(3):
        queue.claim(run.jobs.get().id)
        go_silent()
    assert (Run.objects.get().state, run.jobs.get().error) == ("failed", "lost")


def test_a_run_gives_way_when_the_data_changes_under_it(run):
    execute(run.jobs.get().id)
    Run.objects.update(revision=0)
    assert train(method="paper-bic").id != run.id
    assert Run.objects.get(id=run.id).state == "cancelled"


def test_a_forgotten_preview_loses_its_files():
    send(synthetic_files(), confirmed=False)
    Upload.objects.update(created_at=timezone.now() - timedelta(days=2))
    sweep()
    assert (Upload.objects.get().state, UploadFile.objects.count()) == ("abandoned", 0)
