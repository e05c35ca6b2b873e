import os
import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from modeling import synthetic
from tests.support.markets import SMALL
from tests.support.office import PASSWORD
from tests.support.site import FILES, TOKEN, Site
from tests.support.stack import Seatwise, Services


@pytest.fixture(scope="session")
def services():
    with Services() as running:
        yield running


@pytest.fixture
def campus(services, tmp_path):
    """An empty installation on PostgreSQL and Redis."""
    return Seatwise(tmp_path / "campus", **services.environment(), SEATWISE_JOB_LEASE="3")


@pytest.fixture
def embedded(tmp_path):
    return Seatwise(tmp_path / "embedded", SEATWISE_JOB_LEASE="3")


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    synthetic.simulate(SMALL).undecided().write(folder)
    return folder


@pytest.fixture
def new_page():
    """Opens a page in a browser profile of its own. A script error or a request to another host fails the test."""
    expect.set_options(timeout=60_000)
    faults = []
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])

        def open_page(site, **options):
            page = browser.new_context(base_url=site.url, **{"locale": "en"} | options).new_page()
            page.on("pageerror", faults.append)
            page.on(
                "console", lambda message: "Content Security Policy" in message.text and faults.append(message.text)
            )
            page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
            return page

        yield open_page
    assert faults == []


PEOPLE = f"""
for role in ("member", "office", "admin"):
    user = User(email=role + "@example.edu", role=role)
    user.set_password({PASSWORD!r})
    user.save()
    user.departments.set(Department.objects.filter(institution__ours=True).order_by("name")[:1])
"""


@pytest.fixture
def trained(campus, files):
    """A running campus with 2025 and 2026 published, and a person in each role."""
    campus.run("load", files)
    for year in (2025, 2026):
        campus.run("train", "--year", year)
        campus.run("publish", "--year", year)
    campus.evaluate(PEOPLE)
    with campus.serving():
        yield campus


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A backup with a published run and a person in each role, that run's rankings, and the admin's API token."""
    folder = tmp_path_factory.mktemp("published")
    FILES.write(folder / "files")
    seatwise = Seatwise(folder / "home")
    seatwise.run("load", folder / "files")
    seatwise.run("train", "--year", 2026, "--method", "paper")
    seatwise.run("publish", "--year", 2026)
    token = seatwise.evaluate(PEOPLE + TOKEN)
    seatwise.run("backup", folder / "backup")
    rankings = seatwise.run("export", "rankings", "--year", 2026).stdout
    return SimpleNamespace(backup=folder / "backup", rankings=rankings, token=token)


@pytest.fixture
def site(request, published):
    """That backup, served. An indirect parameter names the installation's fixture."""
    with Site(request.getfixturevalue(getattr(request, "param", "campus")), published).serving() as site:
        yield site
