"""The yearly job in Chromium, with the commands that docker-compose.yml runs."""

import re
import subprocess

import pytest
import yaml
from playwright.sync_api import expect

from tests.live.browsing import press
from tests.support.office import PASSWORD, read_csv
from tests.support.stack import ROOT, listening

pytestmark = pytest.mark.live
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def invited(admin, page, line):
    admin.goto("/people/")
    admin.fill("[name=list]", line)
    press(admin, "Add all")
    page.goto(admin.locator("td code").inner_text())
    for name in ("new_password1", "new_password2"):
        page.fill(f"[name={name}]", PASSWORD)
    press(page, "Save and sign in")
    return page


def test_upload_train_publish_and_read_as_the_three_roles(campus, files, new_page):
    web = [word.replace("0.0.0.0", "127.0.0.1") for word in COMPOSE["web"]["command"]]
    with campus.serving(*web), campus.started(*COMPOSE["worker"]["command"]):
        admin = new_page(campus)
        admin.goto(re.search(r"http\S+/setup/\S+", campus.log)[0])
        for name, value in {"email": "admin@example.edu", "password1": PASSWORD, "password2": PASSWORD}.items():
            admin.fill(f"[name={name}]", value)
        press(admin, "Save and sign in")

        office = invited(admin, new_page(campus), "office@example.edu, Office, office")
        office.set_input_files("#files", sorted(files.iterdir()))
        press(office, "Check the files")
        expect(office.get_by_text("This is a preview")).to_be_visible()
        press(office, "Confirm and import")
        office.get_by_role("link", name="See what comes next").click()
        expect(office.get_by_text("This year has not been ranked yet")).to_be_visible()

        member = invited(admin, new_page(campus), "member@example.edu, Member, member, 中國文學學系")
        admin.goto("/runs/")
        press(admin, "Start")
        expect(admin.get_by_role("button", name="Publish to committees")).to_be_visible()
        member.reload()
        expect(member.get_by_text("No ranking has been published")).to_be_visible()
        press(admin, "Publish to committees")

        member.reload()
        rows = member.locator("table.ranking tbody tr")
        expect(rows).to_have_count(100)
        number = rows.nth(40).locator("a").inner_text()
        member.get_by_role("searchbox").fill(number)
        expect(rows).to_have_count(1)
        with member.expect_download() as download:
            member.get_by_role("link", name="CSV").click()
        assert read_csv(download.value.path().read_text("utf-8-sig"))["Exam number"].tolist() == [int(number)]
        rows.locator("a").click()
        expect(member.get_by_text("Their choice list")).to_be_visible()
    assert "Traceback" not in campus.log
    assert " ERROR " not in campus.log


def test_the_demo_serves_a_trained_university_and_one_ctrl_c_stops_everything(embedded, new_page):
    with embedded.serving("demo", "--departments", 0.3) as process:
        page = new_page(embedded, viewport={"width": 375, "height": 700})
        page.goto("/")
        email, password = re.search(r"(member@\S+) +(\S+)", embedded.log).groups()
        page.fill("[name=username]", email)
        page.fill("[name=password]", password)
        press(page, "Sign in")
        expect(page.locator("table.ranking tbody tr")).to_have_count(100)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        groups = subprocess.run(
            ["pgrep", "-d,", "-P", str(process.pid)], capture_output=True, text=True, check=True
        ).stdout.strip()
    assert process.returncode == 0
    assert not listening(embedded.port)
    states = subprocess.run(["ps", "-o", "stat=", "-s", groups], capture_output=True, text=True).stdout.split()
    assert all(state.startswith("Z") for state in states)
    assert not (embedded.home / "seatwise.sqlite3").exists()


def test_the_compose_file_publishes_only_the_pages_and_only_on_loopback():
    assert {name: service["ports"] for name, service in COMPOSE.items() if "ports" in service} == {
        "web": ["127.0.0.1:8000:8000"]
    }
