"""Break the real parts in the middle of real work. Nothing may be lost or half-written, and every job must end."""

import os
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import requests

from modeling import synthetic
from tests.support.site import FILES, LEASE_SECONDS, WELL, WORKER_PROCESSES, Site
from tests.support.stack import wait_for

pytestmark = pytest.mark.live
on_both_stacks = pytest.mark.parametrize("site", ["campus", "embedded"], indirect=True)


def kill_worker(site):
    os.killpg(site.worker_pid(), signal.SIGKILL)


def assert_stays_well_with_the_same_worker(site):
    worker, until = site.worker_pid(), time.monotonic() + 1.5 * LEASE_SECONDS
    while time.monotonic() < until:
        assert site.health() == WELL
        time.sleep(0.5)
    assert site.worker_pid() == worker


@on_both_stacks
def test_a_worker_killed_in_mid_run_and_in_mid_import(site):
    run = site.held_in_mid_run()
    kill_worker(site)
    site.let_go()
    site.assert_ends_well(run)
    assert (in_run := site.retried_jobs()) > 0

    many = synthetic.simulate(synthetic.Size(12, 30_000, 1), last_year=2027).choices
    upload = site.previewed(many)
    site.call("post", upload + "confirm/").raise_for_status()
    wait_for(lambda: site.get(upload)["progress"]["percent"] == 70)  # it has begun to write
    kill_worker(site)
    count = "print(Choice.objects.filter(year=2027).count())"
    assert int(site.seatwise.evaluate(count)) == 0
    wait_for(lambda: site.get(upload)["state"] == "imported")
    assert (int(site.seatwise.evaluate(count)), site.retried_jobs()) == (len(many), in_run + 1)


def test_redis_stopped_in_mid_run_and_started_empty_two_seconds_later(site, services):
    run = site.held_in_mid_run()
    done_before = site.get(run)["progress"]["done"]
    services.stop_redis()
    try:
        site.let_go()
        assert site.health()["broker"] is False
        other = site.call("post", "runs/", json={"year": 2025, "method": "paper-bic"}).json()["id"]
        wait_for(lambda: site.get(run)["progress"]["done"] >= done_before + WORKER_PROCESSES)
        time.sleep(2)
    finally:
        services.start_redis()
    site.assert_ends_well(run)
    assert site.ended(f"runs/{other}/")["state"] == "finished"
    site.previewed(FILES.choices.head(50))
    site.wait_until_well()
    assert "Couldn't ack" not in site.seatwise.log


def test_health_answers_while_redis_hangs(site, services):
    services.redis.send_signal(signal.SIGSTOP)
    try:
        assert requests.get(f"{site.seatwise.url}/health/", timeout=5).json()["broker"] is False
        wait_for(lambda: not site.health()["worker"], 3 * LEASE_SECONDS)
    finally:
        services.redis.send_signal(signal.SIGCONT)
    site.wait_until_well()


@on_both_stacks
def test_a_worker_that_takes_no_tasks_is_replaced(site):
    site.previewed(FILES.choices.head(50))
    time.sleep(LEASE_SECONDS / 3)  # it is known to have started
    frozen = site.worker_pid()
    os.killpg(frozen, signal.SIGSTOP)
    run = site.start()
    wait_for(lambda: site.worker_pid() not in (frozen, None), LEASE_SECONDS + 2)
    site.assert_ends_well(run)


def test_a_worker_with_every_process_busy_is_well(site):
    run = site.held_in_mid_run()
    assert_stays_well_with_the_same_worker(site)
    site.let_go()
    site.assert_ends_well(run)
    assert site.retried_jobs() == 0


@pytest.mark.parametrize("site", ["embedded"], indirect=True)
def test_a_worker_is_well_during_a_long_write_to_sqlite(site):
    with closing(sqlite3.connect(site.seatwise.home / "seatwise.sqlite3", timeout=60)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert_stays_well_with_the_same_worker(site)


def test_the_database_restarted(site, services):
    run = site.held_in_mid_run()
    services.stop_postgres()
    try:
        site.let_go()
        assert site.health()["database"] is False
        assert site.call("get", run).status_code == 503
    finally:
        services.start_postgres()
    site.assert_ends_well(run)


def test_start_pressed_twice_and_every_task_delivered_twice(site):
    site.gate.close("solve")
    with ThreadPoolExecutor(4) as pool:
        [run] = set(pool.map(lambda _: site.start(), range(4)))
    site.gate.wait_until_holding("solve")
    site.seatwise.evaluate("from admissions.jobs.broker import send\nfor job in [*Job.objects.all()] * 2: send(job.id)")
    site.let_go()
    site.assert_ends_well(run)
    assert site.retried_jobs() == 0


def test_an_upload_during_a_run(site):
    run = site.held_in_mid_run()
    last = FILES.choices[FILES.choices["year"] == 2026]
    last.assign(location="花蓮縣").to_csv(moved := site.seatwise.home / "moved.csv", index=False)
    site.seatwise.run("load", moved)
    site.let_go()
    site.assert_ends_well(run)
    assert site.get(run)["stale"]


def test_a_run_cancelled(site):
    run = site.held_in_mid_run()
    assert site.call("post", run + "cancel/").json()["state"] == "cancelled"
    site.let_go()
    site.assert_ends_well(site.start())
    assert site.seatwise.evaluate("print(Ranking.objects.filter(run__state='cancelled').count())") == "0"


def test_started_with_no_worker(campus, published):
    site = Site(campus, published)
    with campus.serving("serve", "--no-worker"):
        run = site.start()
        assert site.get(run)["progress"]["stalled"]
        assert site.health()["worker"] is False
        with campus.started("worker"):
            site.assert_ends_well(run)
