"""Timing requests to a served installation."""

import time
from collections.abc import Iterable
from typing import Any

import numpy as np
import requests

from benchmarks.common import header, measure, row
from tests.support.stack import Seatwise, wait_for

EXPORTS = ("rankings", "choices", "forecast", "cutoffs", "waitlists", "seats", "calls", "results", "quotas")
SLOWEST_SHOWN = 12
LONGEST_WAIT = 1800
# For `Seatwise.evaluate`, with a year filled in: our departments' ids, the `largest` first, and a way to sign in.
PRELUDE = """
import json
from django.db.models import Count, F
from django.test import Client
from tests.support.addresses import addresses

def session(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client.cookies["sessionid"].value

own = Choice.objects.filter(year={year}, department__institution__ours=True)
largest = list(own.values_list("department", flat=True).annotate(n=Count("id")).order_by("-n"))
found = {{"admin": session(User.objects.create(email="admin@example.edu", role="admin"))}}
found["addresses"] = addresses(largest[0], {year})
"""
IS_IDLE = """
from admissions.operations.idle import refresh_reports_when_idle
refresh_reports_when_idle()
print(not Job.objects.filter(state__in=Job.OPEN).exists())
"""


class User:
    def __init__(self, seatwise: Seatwise, session: str) -> None:
        self.url, self.cookies = seatwise.url, {"sessionid": session, "csrftoken": "t" * 32}

    def send(self, path: str, method: str = "get", **options: Any) -> tuple[float, requests.Response]:
        """Milliseconds, and the answer."""
        started, headers = time.perf_counter(), {"X-CSRFToken": "t" * 32} | options.pop("headers", {})
        response = requests.request(
            method,
            self.url + path,
            cookies=self.cookies,
            headers=headers,
            allow_redirects=False,
            timeout=300,
            **options,
        )
        return 1000 * (time.perf_counter() - started), response

    def browse(self, path: str) -> tuple[float, float]:
        """Milliseconds until a browser is first answered, perhaps with a notice, and until it has the page."""
        first, response = self.send(path, headers={"Sec-Fetch-Mode": "navigate"})
        response.raise_for_status()
        return first, first + (self.send(path)[0] if "Refresh" in response.headers else 0)

    def time(self, path: str, method: str = "get", **options: Any) -> tuple[float, int]:
        """Milliseconds and status."""
        milliseconds, response = self.send(path, method, **options)
        return milliseconds, response.status_code


def wait_until_idle(seatwise: Seatwise) -> None:
    """Until the worker has prepared the reports and replayed the past years."""
    wait_for(lambda: seatwise.evaluate(IS_IDLE) == "True", LONGEST_WAIT)


def time_addresses(title: str, user: User, addresses: dict[str, str]) -> None:
    """The slowest pages, and then the slowest downloads and endpoints."""
    pages: dict[str, tuple[float, float]] = {}
    others: dict[str, tuple[float, float]] = {}
    for name, path in addresses.items():
        times, responses = zip(*(user.send(path) for _ in range(3)), strict=True)
        if responses[0].status_code >= requests.codes.server_error:
            raise RuntimeError(f"{path} answered {responses[0].status_code}")
        if responses[0].status_code == requests.codes.ok:
            is_page = "html" in responses[0].headers["Content-Type"]
            (pages if is_page else others)[name] = times[0], float(np.median(times))
    for kind, timings in [("pages", pages), ("downloads and endpoints", others)]:
        header(f"{title}: slowest of {len(timings)} {kind}", "first", "median of three")
        for name, (first, median) in sorted(timings.items(), key=lambda item: -max(item[1]))[:SLOWEST_SHOWN]:
            row(name, f"{first:.0f} ms", f"{median:.0f} ms")
        row("the middle one", "", f"{np.median([median for _, median in timings.values()]):.0f} ms")


def time_commands(title: str, seatwise: Seatwise, commands: Iterable[list[object]]) -> None:
    header(f"{title}: command", "time", "largest process")
    for command in commands:
        cost = measure(seatwise, *command)
        name = f"export {command[1]}" if command[0] == "export" else command[0]
        row(name, f"{cost.seconds:.1f} s", f"{cost.megabytes:.0f} MB")


def exports_of(year: int) -> list[list[object]]:
    return [["export", what, "--year", year] for what in EXPORTS]
