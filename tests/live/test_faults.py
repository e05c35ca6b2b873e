"""Break the real parts in the middle of real work. Nothing may be lost or half-written, and every job must end."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from modeling import synthetic
from tests.live.conftest import PEOPLE
from tests.support.stack import Seatwise, wait_for

pytestmark = pytest.mark.live
FILES = synthetic.simulate(synthetic.Size(departments=12, applications=3000, years=4)).undecided()
TOKEN = "print(AuthToken.objects.create(User.objects.get(role='admin'))[1])"


class Campus:
    """An installation with a published run, driven through the API."""

    def __init__(self, seatwise, backup):
        self.seatwise, self.session = seatwise, requests.Session()
        seatwise.run("restore", backup)
        self.session.headers["Authorization"] = f"Token {seatwise.evaluate(TOKEN)}"
        self.expected = self.rankings(1)

    def call(self, method, path, **options):
        return self.session.request(method, f"{self.seatwise.url}/api/{path}", timeout=60, **options)

    def get(self, path):
        return self.call("get", path).json()

    def rankings(self, run):
        return self.seatwise.run("export", "rankings", "--year", 2026, "--run", run).stdout

    def start(self):
        return f"runs/{self.call('post', 'runs/', json={'year': 2026, 'method': 'paper'}).json()['id']}/"

    def under_way(self):
        run = self.start()
        wait_for(lambda: 0 < self.get(run)["progress"]["percent"] - 55 < 30)
        return run

    def upload(self, frame):
        sent = self.call("post", "uploads/", files={"files": ("choices.csv", frame.to_csv(index=False))})
        upload = f"uploads/{sent.json()['id']}/"
        wait_for(lambda: self.get(upload)["state"] == "preview")
        self.call("post", upload + "confirm/").raise_for_status()
        return upload

    def assert_published_is_up(self):
        department = self.get("departments/")["results"][0]["id"]
        assert self.get(f"departments/{department}/2026/ranking/")["count"] > 100

    def assert_ends_well(self, run):
        self.assert_published_is_up()
        wait_for(lambda: self.get(run)["state"] != "running")
        assert (self.get(run)["state"], self.get(run)["failures"]) == ("finished", [])
        assert self.rankings(self.get(run)["id"]) == self.expected


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    FILES.write(folder / "files")
    seatwise = Seatwise(folder / "home")
    seatwise.run("load", folder / "files")
    seatwise.run("train", "--year", 2026, "--method", "paper")
    seatwise.run("publish", "--year", 2026)
    seatwise.evaluate(PEOPLE)
    seatwise.run("backup", folder / "backup")
    return folder / "backup"


@pytest.fixture
def site(request, backup):
    campus = Campus(request.getfixturevalue(getattr(request, "param", "campus")), backup)
    with campus.seatwise.serving() as campus.process:
        wait_for(lambda: requests.get(f"{campus.seatwise.url}/health/").ok)
        yield campus


def kill_worker(site):
    found = subprocess.run(["pgrep", "-P", str(site.process.pid), "-f", "celery"], capture_output=True, check=True)
    os.killpg(int(found.stdout), signal.SIGKILL)


def retried(site):
    return int(site.seatwise.evaluate("print(Job.objects.filter(attempts__gt=1).exclude(kind='digest').count())"))


@pytest.mark.parametrize("site", ["campus", "embedded"], indirect=True)
def test_a_worker_killed_in_mid_run_and_in_mid_import(site):
    run = site.under_way()
    kill_worker(site)
    site.assert_ends_well(run)
    assert (in_run := retried(site)) > 0

    many = synthetic.simulate(synthetic.Size(12, 30_000, 1), last_year=2027).choices
    upload = site.upload(many)
    wait_for(lambda: site.get(upload)["progress"]["percent"] == 70)  # it has begun to write
    kill_worker(site)
    count = "print(Choice.objects.filter(year=2027).count())"
    assert int(site.seatwise.evaluate(count)) == 0
    wait_for(lambda: site.get(upload)["state"] == "imported")
    assert (int(site.seatwise.evaluate(count)), retried(site)) == (len(many), in_run + 1)


def test_redis_restarted_empty(site, services):
    run = site.under_way()
    services.stop_redis()
    assert requests.get(f"{site.seatwise.url}/health/").json() == {"database": True, "worker": True, "broker": False}
    other = site.call("post", "runs/", json={"year": 2025, "method": "paper-bic"}).json()["id"]
    services.start_redis()
    site.assert_ends_well(run)
    wait_for(lambda: site.get(f"runs/{other}/")["state"] == "finished")


def test_the_database_restarted(site, services):
    run = site.under_way()
    services.stop_postgres()
    assert requests.get(f"{site.seatwise.url}/health/").status_code == 503
    services.start_postgres()
    site.assert_ends_well(run)


def test_start_pressed_twice_and_every_task_delivered_twice(site):
    with ThreadPoolExecutor(4) as pool:
        [run] = set(pool.map(lambda _: site.start(), range(4)))
    wait_for(lambda: site.get(run)["progress"]["total"])
    site.seatwise.evaluate("from admissions.jobs.broker import send\nfor job in [*Job.objects.all()] * 2: send(job.id)")
    site.assert_ends_well(run)
    assert retried(site) == 0


def test_an_upload_during_a_run(site):
    run = site.start()
    wait_for(lambda: site.get(run)["progress"]["total"])
    last = FILES.choices[FILES.choices["year"] == 2026]
    last.assign(location="花蓮縣").to_csv(moved := site.seatwise.home / "moved.csv", index=False)
    site.seatwise.run("load", moved)
    site.assert_ends_well(run)
    assert site.get(run)["stale"]


def test_a_run_cancelled(site):
    run = site.under_way()
    assert site.call("post", run + "cancel/").json()["state"] == "cancelled"
    site.assert_ends_well(site.start())
    assert site.seatwise.evaluate("print(Ranking.objects.filter(run__state='cancelled').count())") == "0"


def test_started_with_no_worker(campus, backup):
    site = Campus(campus, backup)
    with campus.serving("serve", "--no-worker"):
        run = site.start()
        assert site.get(run)["progress"]["stalled"]
        assert requests.get(f"{campus.url}/health/").json()["worker"] is False
        with campus.started("worker"):
            site.assert_ends_well(run)
