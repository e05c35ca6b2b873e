from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from admissions.core.faults import disk_full_error
from admissions.jobs import queue
from admissions.models import Job, Run, Score, Upload, UploadFile
from admissions.operations import handlers
from admissions.operations.execute import execute
from admissions.operations.sweeper import sweep
from admissions.runs import control
from modeling import synthetic
from tests.support.markets import TINY
from tests.support.office import load, person, send, synthetic_files, train, work


def go_silent():
    Job.objects.update(alive_at=timezone.now() - timedelta(hours=1))
    sweep()


@pytest.fixture
def run():
    load(synthetic_files(synthetic.simulate(TINY).undecided()))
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


def raising(error):
    def raise_it(*arguments):
        raise error

    return raise_it


def test_a_full_disk_is_named_even_if_the_failure_could_not_be_stored_at_the_time(run, monkeypatch):
    monkeypatch.setattr(handlers, "work_on", raising(disk_full_error()))
    for _ in range(3):
        with monkeypatch.context() as full:
            full.setattr(handlers, "fail", raising(disk_full_error()))
            with pytest.raises(OSError, match="No space"):
                execute(run.jobs.get().id)
        go_silent()
    assert (Run.objects.get().state, run.jobs.get().error) == ("failed", "disk_full")


def test_a_database_that_keeps_failing_is_not_taken_for_lack_of_memory(run, monkeypatch):
    monkeypatch.setattr(handlers, "work_on", raising(OperationalError()))
    monkeypatch.setattr("django.db.connection.close", lambda: None)  # the test's transaction is on it
    for _ in range(3):
        execute(run.jobs.get().id)
        go_silent()
    assert run.jobs.get().error == "database"


@pytest.fixture
def run_that_lost_a_piece(run):
    execute(run.jobs.get().id)
    handlers.fail(queue.claim(run.jobs.filter(kind="solve").last().id), Job.Error.DISK_FULL)
    work()
    return run


def is_published():
    return Run.objects.get().published


def test_the_page_publishes_a_run_that_lost_a_piece_only_when_that_is_accepted(run_that_lost_a_piece, visit):
    admin, page = visit(person("admin")), f"/runs/{run_that_lost_a_piece.id}/"
    for tab in ("", "backtest/"):
        form = admin.get(page + tab).text.partition(f'action="{page}publish/"')[2].partition("</form>")[0]
        assert all(words in form for words in ("1 of this run", "disk was full", 'name="accept_failures" required'))
    assert (admin.post(f"{page}publish/").status_code, is_published()) == (409, False)
    admin.post(f"{page}publish/", {"accept_failures": "on"})
    assert is_published()


def test_the_api_publishes_a_run_that_lost_a_piece_only_when_that_is_accepted(run_that_lost_a_piece, visit):
    admin, address = visit(person("admin")), f"/api/runs/{run_that_lost_a_piece.id}/publish/"
    refused = admin.post(address)
    assert (refused.status_code, is_published()) == (409, False)
    assert all(words in refused.json()["detail"] for words in ("1 of this run", "disk was full"))
    assert admin.post(address, {"accept_failures": True}, "application/json").json()["published"]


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
