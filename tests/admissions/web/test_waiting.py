"""Pages whose figures must first be worked out."""

import threading

import pytest
from django.db import connection

from admissions.models import AuditEntry, Year
from admissions.storage import slow_work

SEATS = "/years/2026/seats/"
NOTICE = "Working out the figures"
BROWSER = {"Sec-Fetch-Mode": "navigate"}


@pytest.fixture
def office(university, visit, monkeypatch):
    """At a university that counts as large, right after a change."""
    monkeypatch.setattr(slow_work, "MOST_READ_IN_A_MOMENT", 10)
    Year.record_change(2026)
    return visit(university.office)


def test_a_browser_is_told_once_and_then_gets_the_page(office):
    notice = office.get(f"{SEATS}?page=1", headers=BROWSER)
    assert NOTICE in notice.text
    assert notice["Refresh"] == f"0; url={SEATS}?page=1"
    assert "Departments, worst first" in office.get(SEATS, headers=BROWSER).text
    assert office.cookies.pop("waiting")["max-age"] == 0
    assert "Departments, worst first" in office.get(SEATS, headers=BROWSER).text  # now from memory
    assert AuditEntry.objects.filter(action="viewed", subject="seats").count() == 2


def test_a_message_outlasts_the_notice(office):
    office.post("/merit-first/", {"merit_first": "on"})
    assert "Merit first: on" not in office.get(SEATS, headers=BROWSER).text
    assert "Merit first: on" in office.get(SEATS, headers=BROWSER).text


@pytest.mark.parametrize(
    ("address", "headers"), [(SEATS, {}), ("/years/2026/seats.csv", BROWSER), (f"/api{SEATS}", BROWSER)]
)
def test_programs_and_downloads_wait(office, university, address, headers):
    assert university.mine.name in office.get(address, headers=headers).text


def test_a_small_university_waits(university, visit):
    Year.record_change(2026)
    assert "Departments, worst first" in visit(university.office).get(SEATS, headers=BROWSER).text


def test_the_same_work_is_done_by_one_at_a_time_but_nobody_waits_within_a_transaction():
    has_started, may_end, steps = threading.Event(), threading.Event(), []

    def first():
        with slow_work.taking_turns("report"):
            has_started.set()
            may_end.wait()
            steps.append("first")

    def later(name):
        with slow_work.taking_turns(name):
            steps.append(name)

    threads = [threading.Thread(target=first), *(threading.Thread(target=later, args=[n]) for n in ("report", "other"))]
    threads[0].start()
    has_started.wait()
    for thread in threads[1:]:
        thread.start()
    threads[2].join()
    assert connection.in_atomic_block
    with slow_work.taking_turns("report"):
        steps.append("in a transaction")
    may_end.set()
    for thread in threads:
        thread.join()
    assert steps == ["other", "in a transaction", "first", "report"]
