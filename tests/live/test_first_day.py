"""From an empty installation, through synthetic public files, to a committee's ranked list."""

import pytest
from playwright.sync_api import expect

from modeling import synthetic
from tests.live.browsing import press, signed_in
from tests.live.conftest import PEOPLE

pytestmark = pytest.mark.live


def test_the_first_day(campus, new_page, tmp_path):
    synthetic.simulate_public_files(synthetic.Size(departments=10, applications=900, years=2)).write(
        tmp_path / "public"
    )
    campus.run("migrate")
    campus.evaluate(PEOPLE)
    with campus.serving():
        admin = signed_in(new_page(campus), "admin")
        admin.get_by_role("link", name="Start from the public files").click()
        admin.set_input_files("#files", sorted((tmp_path / "public").iterdir()))
        admin.fill("#institution", synthetic.OURS)
        press(admin, "Check the files")
        expect(admin.get_by_text("with no exam number, name or place")).to_be_visible()
        press(admin, "Confirm and import")
        expect(admin.get_by_text("The files themselves have been deleted")).to_be_visible()
        admin.goto("/first-day/")
        expect(admin.locator(".steps .done")).to_have_count(3)

        campus.evaluate(
            "User.objects.get(role='member').departments.add(Department.objects.filter(institution__ours=True)[0])"
        )
        member = signed_in(new_page(campus, viewport={"width": 360, "height": 740}), "member")
        expect(member.locator("tbody a").first).to_be_visible()

        admin.get_by_role("link", name="Start a run").click()
        admin.locator("main form button.primary").click()
        admin.get_by_role("button", name="Publish").click()
        admin.goto("/years/2026/waitlists/")
        admin.fill("[name=quota]", "60")
        press(admin, "Simulate it")
        expect(admin.get_by_text("The change in seats filled")).to_be_visible()

        member.reload()
        expect(member.get_by_text("Untested on your own records")).to_be_visible()
        expect(member.get_by_text("Your wait list will probably reach")).to_be_visible()
        member.locator("tbody a").last.click()
        expect(member.get_by_text("What moves this probability most")).to_be_visible()
