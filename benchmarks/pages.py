"""Time the pages, the API and the commands on PostgreSQL, on loopback.

python -m benchmarks.pages load FOLDER     one user, the planner, then a hundred users during a retrain
python -m benchmarks.pages sweep SOURCE... the slowest of everything; a source is FOLDER, FOLDER:SCHOOL, demo or demo:10:1
"""

import json
import random
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
import requests

from benchmarks.common import header, installation, row
from benchmarks.visits import PRELUDE, User, exports_of, time_addresses, time_commands, wait_until_idle
from tests.support.stack import Seatwise, Services

USERS, PAUSE, LONGEST = 100, 3.0, 120
SETUP = (
    PRELUDE
    + """
members = []
for i in range({users}):
    user, department = User.objects.create(email=f"{{i}}@example.edu"), largest[i % len(largest)]
    user.departments.add(department)
    applicants = list(own.filter(department=department).values_list("applicant", flat=True)[:50])
    members.append([session(user), f"/departments/{{department}}/{year}/", applicants])
sizes = dict(own.values_list("department").annotate(n=Count("id")))
planned = min(sizes, key=lambda department: abs(sizes[department] - 1000))
own.filter(department__in=[largest[0], planned]).update(total=60 + F("id") * 7919 % 4000 / 100.0)
order = list(own.filter(department=planned).values_list("applicant__number", flat=True))
planner = [f"/departments/{{planned}}/{year}/plans/", order]
print(json.dumps(found | {{"members": members, "planner": planner}}))
"""
)


@contextmanager
def running(source: str) -> Iterator[tuple[Seatwise, dict[str, Any]]]:
    """Loaded, trained, published and served, with the worker's reports done."""
    with Services() as services, installation(source, **services.environment()) as seatwise:
        year = int(seatwise.evaluate("print(Year.objects.latest('year').year)"))
        time_commands(source, seatwise, [["train", "--year", year], ["publish", "--year", year]])
        found = json.loads(seatwise.evaluate(SETUP.format(year=year, users=USERS))) | {"year": year}
        with seatwise.serving():
            wait_until_idle(seatwise)
            yield seatwise, found


def summary(name: str, timings: list[tuple[float, int]]) -> None:
    times, statuses = np.array(timings).T
    row(
        name,
        len(times),
        f"{np.median(times):.0f} ms",
        f"{np.quantile(times, 0.95):.0f} ms",
        int((statuses != 200).sum()),
    )


def load(source: str) -> None:
    with running(source) as (seatwise, found):
        header("requests", "count", "median", "95th percentile", "errors")
        session, path, applicants = found["members"][0]
        user, admin = User(seatwise, session), User(seatwise, found["admin"])
        summary("one user: the largest ranked list", [user.time(path) for _ in range(100)])
        summary("one user: an applicant's page", [user.time(f"{path}applicants/{a}/") for a in applicants * 2])
        (planner, order), cutoffs = found["planner"], range(60, 100)
        dragged = [f"{planner}?0-pool=&0-cutoff={cutoff}" for cutoff in cutoffs]
        summary(
            f"the planner's answer for {len(order):,} applicants, picture and all",
            [admin.time(address, headers={"HX-Request": "true"}) for address in dragged],
        )
        for name, more in [("the whole list through the API", {}), ("the same, with an order sent", {"order": order})]:
            summary(name, [admin.time(f"/api{planner}try/", "post", json={"cutoff": each} | more) for each in cutoffs])

        seatwise.evaluate("JobData.objects.all().delete()")  # so that no replay is reused
        timings, deadline = [], time.monotonic() + LONGEST
        assert admin.time("/api/runs/", "post", json={"year": found["year"]})[1] == 202

        def click(member: list[Any]) -> None:
            user, chance = User(seatwise, member[0]), random.Random(member[0])
            due = time.monotonic() + chance.uniform(0, PAUSE)
            while due < deadline:
                time.sleep(max(due - time.monotonic(), 0))
                timings.append(user.time(member[1] + chance.choice(["", f"applicants/{chance.choice(member[2])}/"])))
                due += PAUSE

        with ThreadPoolExecutor(USERS) as pool:
            clicking = pool.map(click, found["members"])
            while (
                time.monotonic() < deadline
                and requests.get(f"{seatwise.url}/api/runs/", cookies=admin.cookies).json()["results"][0]["state"]
                == "running"
            ):
                time.sleep(1)
            deadline = 0
            list(clicking)
        summary(f"{USERS} users, a click every {PAUSE:.0f} s, during a retrain", timings)


def sweep(source: str) -> None:
    with running(source) as (seatwise, found):
        time_addresses(source, User(seatwise, found["admin"]), found["addresses"])
        backup = seatwise.home / "backup"
        time_commands(
            source, seatwise, [*exports_of(found["year"]), ["backup", backup], ["restore", backup, "--replace"]]
        )


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        {"load": load, "sweep": sweep}[sys.argv[1]](argument)
