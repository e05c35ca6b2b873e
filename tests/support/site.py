"""A running installation with a published run, for tests that break its parts."""

import os
import re
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import requests

from modeling import synthetic
from tests.support.office import PASSWORD
from tests.support.stack import wait_for

FILES = synthetic.simulate(synthetic.Size(departments=12, applications=3000, years=4)).undecided()
TOKEN = "print(AuthToken.objects.create(User.objects.get(role='admin'))[1])"
LEASE_SECONDS = 6
WORKER_PROCESSES = 2
WELL = {"database": True, "worker": True, "broker": True, "disk": True}


class Gate:
    """Holds jobs of some kind in a worker's processes, so that no test depends on how long they take."""

    def __init__(self, seatwise):
        self.folder = Path(tempfile.mkdtemp(prefix="gate-", dir=seatwise.log_path.parent))
        path = [str(Path(__file__).with_name("gate")), seatwise.environment.get("PYTHONPATH")]
        seatwise.environment |= {"TEST_GATE": str(self.folder), "PYTHONPATH": os.pathsep.join(filter(None, path))}

    def close(self, kind):
        (self.folder / f"{kind}.closed").touch()

    def wait_until_holding(self, kind, jobs=1):
        wait_for(lambda: len(list(self.folder.glob(f"{kind}.held.*"))) >= jobs)

    def open(self, kind):
        for file in self.folder.glob(f"{kind}.*"):
            file.unlink()


class Site:
    """Driven through the API."""

    def __init__(self, seatwise, published):
        self.seatwise, self.session, self.expected = seatwise, requests.Session(), published.rankings
        seatwise.environment |= {"SEATWISE_JOB_LEASE": str(LEASE_SECONDS), "SEATWISE_WORKERS": str(WORKER_PROCESSES)}
        self.gate = Gate(seatwise)
        seatwise.run("restore", published.backup)
        self.session.headers["Authorization"] = f"Token {published.token}"

    @contextmanager
    def serving(self):
        with self.seatwise.serving() as self.process:
            self.wait_until_well()
            yield self

    def health(self):
        reply = requests.get(f"{self.seatwise.url}/health/", timeout=30)
        assert reply.status_code == (200 if all(reply.json().values()) else 503)
        return reply.json()

    def wait_until_well(self):
        wait_for(lambda: all(self.health().values()))

    def worker_pid(self):
        """Which is also the id of its process group. None between two workers."""
        found = subprocess.run(["pgrep", "-P", str(self.process.pid), "-f", "celery"], capture_output=True)
        return int(found.stdout) if found.stdout else None

    def call(self, method, path, **options):
        return self.session.request(method, f"{self.seatwise.url}/api/{path}", timeout=60, **options)

    def get(self, path):
        return self.call("get", path).json()

    def signed_in(self, role):
        browser = requests.Session()
        reply = submit(browser, f"{self.seatwise.url}/login/", username=f"{role}@example.edu", password=PASSWORD)
        assert (reply.status_code, "sessionid" in browser.cookies) == (200, True)
        return browser

    def start(self):
        return f"runs/{self.call('post', 'runs/', json={'year': 2026, 'method': 'paper'}).json()['id']}/"

    def held_in_mid_run(self):
        """A run with some pieces done, some waiting, and one in each of the worker's processes until `let_go`."""
        self.gate.close("solve")
        run = self.start()
        self.gate.wait_until_holding("solve", WORKER_PROCESSES)
        return run

    def let_go(self):
        self.gate.open("solve")

    def send(self, frame):
        return self.call("post", "uploads/", files={"files": ("choices.csv", frame.to_csv(index=False))})

    def previewed(self, frame):
        upload = f"uploads/{self.send(frame).json()['id']}/"
        wait_for(lambda: self.get(upload)["state"] == "preview")
        return upload

    def ended(self, run):
        wait_for(lambda: self.get(run)["state"] != "running")
        return self.get(run)

    def retried_jobs(self):
        code = "print(Job.objects.filter(attempts__gt=1).exclude(kind__in=['digest', 'replay']).count())"
        return int(self.seatwise.evaluate(code))

    def assert_published_is_up(self):
        department = self.get("departments/")["results"][0]["id"]
        assert self.get(f"departments/{department}/2026/ranking/")["count"] > 100

    def assert_ends_well(self, run):
        self.assert_published_is_up()
        ended = self.ended(run)
        assert (ended["state"], ended["failures"]) == ("finished", [])
        assert self.seatwise.run("export", "rankings", "--year", 2026, "--run", ended["id"]).stdout == self.expected


def submit(browser, page, action=None, **fields):
    """Post a form of that page, as a browser would."""
    token = re.search(r'name="csrfmiddlewaretoken" value="([^"]+)"', browser.get(page).text)[1]
    return browser.post(action or page, fields | {"csrfmiddlewaretoken": token}, headers={"Referer": page})
