"""The notice on a page that must first be worked out, in Chromium."""

import pytest
from playwright.sync_api import expect

from modeling import synthetic
from tests.live.browsing import SCREENS, signed_in
from tests.live.conftest import PEOPLE

pytestmark = pytest.mark.live


def test_the_notice_gives_way_to_the_page_and_leaves_no_trace_in_the_history(embedded, new_page, tmp_path):
    synthetic.simulate(synthetic.Size(years=1)).write(tmp_path / "files")
    embedded.run("load", tmp_path / "files")
    embedded.evaluate(PEOPLE)
    with embedded.serving("--no-worker"):
        page = signed_in(new_page(embedded, **SCREENS["phone"]), "office")
        expect(page.get_by_role("link", name="Edit quotas")).to_be_visible()
        start = page.url
        notices = []
        page.on("response", lambda response: "refresh" in response.headers and notices.append(response.url))
        page.goto("/years/2026/report/#main")
        expect(page.get_by_text("of the seats were filled")).to_be_visible()
        page.reload()
        expect(page.get_by_text("of the seats were filled")).to_be_visible()
        assert len(notices) == 1
        page.go_back()
        expect(page).to_have_url(start)
