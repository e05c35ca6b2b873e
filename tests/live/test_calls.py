"""Calls and the annual report in Chromium."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from modeling import synthetic
from tests.live.browsing import A4_IN_POINTS, SCREENS, fits, press, signed_in, translator
from tests.support.markets import SMALL

pytestmark = pytest.mark.live
SEASON = synthetic.simulate(SMALL).since(2026).with_high_schools()


def load(seatwise, files, folder):
    files.write(folder)
    seatwise.run("load", folder)


@pytest.mark.parametrize("locale", ["en", "zh-TW"])
def test_from_the_unpaid_through_the_calls_to_the_years_report(trained, new_page, tmp_path, locale):
    say = translator(locale)
    caller = signed_in(new_page(trained, locale=locale, **SCREENS["phone"]), "member")
    colleague = signed_in(new_page(trained, locale=locale, **SCREENS["laptop"]), "office")
    load(trained, SEASON.with_scores([], with_payments=True), tmp_path / "april")
    caller.get_by_role("link", name=say("Call list")).click()
    expect(caller.get_by_role("heading", name=say("Not yet paid"))).to_be_visible()

    load(trained, SEASON.unplaced(), tmp_path / "may")
    caller.reload()
    caller.fill("[name=calls]", "4")
    press(caller, say("Save"))
    people = caller.locator(".calls li")
    expect(people).to_have_count(4)
    colleague.goto(caller.url)
    held = []  # as on a slow line, where the next press comes before the answer to the last
    caller.route("**/calls/?page=1", lambda route: held.append(route) if len(held) < 2 else route.continue_())
    people.nth(0).get_by_role("button", name=say("Coming")).dblclick()
    with caller.expect_request(lambda request: "no_answer=" in (request.post_data or "")):
        people.nth(1).get_by_role("button", name=say("No answer")).tap()
    caller.wait_for_timeout(500)
    for route in held:
        route.continue_()
    expect(caller.locator(".calls li p")).to_have_count(2)
    people.nth(2).get_by_role("button", name=say("Unsure")).tap()
    people.nth(2).get_by_role("button", name=say("Take back")).tap()
    expect(people.nth(2).locator("p")).to_have_count(0)
    expect(colleague.locator(".calls li p")).to_have_text([re.compile(say("Coming")), re.compile(say("No answer"))])
    assert fits(caller)
    caller.get_by_role("link", name=say("Rivals")).click()
    caller.go_back()
    expect(caller.locator(".calls li p")).to_have_count(2)
    colleague.goto("/years/2026/calls/")
    expect(colleague.get_by_role("cell", name="2 / 4")).to_be_visible()

    load(trained, SEASON, tmp_path / "june")
    caller.reload()
    expect(caller.get_by_role("heading", name=say("How often each answer came true"))).to_be_visible()
    expect(caller.locator(".calls button")).to_have_count(0)

    colleague.get_by_role("link", name=say("Annual report")).click()
    placed = SEASON.choices.query("institution == @synthetic.OURS and pool == '' and enrolled == 1")
    this_years = colleague.get_by_role("row", name=say("Registered")).first.get_by_role("cell").last
    expect(this_years).to_have_text(str(placed["registered"].sum()))
    expect(colleague.locator(".js-plotly-plot")).to_have_count(2)
    width, height = map(
        float, re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", colleague.pdf(prefer_css_page_size=True)).groups()
    )
    assert (round(width), round(height)) == A4_IN_POINTS
    with colleague.expect_download() as download:
        colleague.get_by_role("link", name="Excel").click()
    assert say("High schools") in pd.read_excel(io.BytesIO(download.value.path().read_bytes()), None)
    name = min(placed["department"])
    colleague.locator(".parts").get_by_role("link", name=name).click()
    expect(this_years).to_have_text(str(placed.query("department == @name")["registered"].sum()))
