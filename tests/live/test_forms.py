"""Forms as impatient people use them, on PostgreSQL."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from requests import post

from tests.live.browsing import press, signed_in

pytestmark = pytest.mark.live
FORTY = "\n".join(f"professor{i}@example.edu" for i in range(40))


@pytest.fixture
def phone(trained, new_page):
    return signed_in(new_page(trained, viewport={"width": 360, "height": 640}), "admin")


def test_links_and_a_token_outlast_a_double_click_a_reload_and_a_switch_of_language(trained, phone):
    phone.goto("/people/")
    phone.fill("[name=list]", FORTY)
    phone.get_by_role("button", name="Add all").dblclick()
    expect(phone.locator("td code")).to_have_count(40)
    links = phone.locator("td code").all_inner_texts()
    phone.reload()
    press(phone, "中文")
    expect(phone.locator("td code")).to_have_text(links)
    press(phone, "English")

    phone.goto("/account/")
    phone.get_by_role("button", name="Make a new token").dblclick()
    token = phone.locator("#token").inner_text()
    phone.reload()
    assert phone.request.get("/api/runs/", headers={"Authorization": f"Token {token}"}).status == 200
    assert trained.evaluate("print(AuditEntry.objects.filter(subject='token made').count())") == "1"


def test_a_form_that_arrives_four_times_at_once_acts_once(trained, phone):
    phone.goto("/people/")
    form = {"list": FORTY, "csrfmiddlewaretoken": phone.locator("main [name=csrfmiddlewaretoken]").first.input_value()}
    cookies = {cookie["name"]: cookie["value"] for cookie in phone.context.cookies()}
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(lambda _: post(f"{trained.url}/people/", form, cookies=cookies), range(4)))
    [links] = {tuple(re.findall(r"<code>(.*?)</code>", page.text)) for page in pages}
    assert len(links) == 40


def test_a_refusal_is_in_view_with_what_was_typed(phone):
    phone.goto("/people/")
    phone.fill("[name=list]", "new@example.edu\nOFFICE@example.edu")
    press(phone, "Add all")
    expect(phone.get_by_text("Line 2: Somebody already has the address")).to_be_in_viewport()
    expect(phone.locator("[name=list]")).to_have_value("new@example.edu\nOFFICE@example.edu")

    phone.goto("/runs/")
    phone.select_option("[name=year]", "2025")
    phone.get_by_text("Settings of the published method").click()
    phone.fill("[name=criteria_lag]", "5")
    press(phone, "Start")
    expect(phone.get_by_text("The criteria year must be before")).to_be_in_viewport()
    expect(phone.locator("[name=year]")).to_have_value("2025")
