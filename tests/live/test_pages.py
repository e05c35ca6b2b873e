"""Every page in Chromium, in both languages: charts draw under the policy, axe finds nothing serious, phones fit."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.live.browsing import signed_in

pytestmark = pytest.mark.live
PARTS_OF_PAGES = ["standard-errors"]
ADDRESSES = """
import json
from tests.support.addresses import addresses
print(json.dumps(addresses(User.objects.get(role="member").departments.get().id, 2025)))
"""
# As long as the longest in the Ministry's table: 10 characters for a school, and 35 for a department.
LENGTHEN_NAMES = """
for model, length in [(Institution, 10), (Department, 35)]:
    for each in model.objects.all():
        model.objects.filter(id=each.id).update(name=each.name.ljust(length, "長"))
Memo.objects.all().delete()
"""
CRAMPED = """() => {
  const faults = [], all = (selector, within = document) => [...within.querySelectorAll(selector)];
  for (const cell of all("th, td")) {
    const text = document.createRange();
    text.selectNodeContents(cell);
    const { width, height } = text.getBoundingClientRect();
    if (width < 36 && height > 65) faults.push(`squeezed: ${cell.innerText}`);
  }
  if (document.documentElement.scrollWidth > innerWidth) {
    const outside = all("body *").filter(each => each.getBoundingClientRect().right > innerWidth && !each.closest(".scroll"));
    faults.push(`too wide: ${outside[0]?.outerHTML.slice(0, 80)}`);
  }
  for (const chart of all(".js-plotly-plot")) {
    const frame = chart.getBoundingClientRect();
    if (chart.querySelector(".nsewdrag").getBoundingClientRect().width < 190) faults.push("narrow plot");
    for (const label of all("text", chart)) {
      const box = label.getBoundingClientRect();
      if (box.width && (box.left < frame.left - 1 || box.right > frame.right + 1)) faults.push(`cut off: ${label.textContent}`);
    }
  }
  return faults;
}"""


@pytest.mark.parametrize(
    ("locale", "width", "language"), [("en", 1200, "en"), ("en", 360, "en"), ("zh-TW", 360, "zh-Hant-TW")]
)
def test_every_page(trained, new_page, locale, width, language):
    trained.evaluate(LENGTHEN_NAMES)
    page = signed_in(new_page(trained, locale=locale, viewport={"width": width, "height": 800}), "admin")
    findings, charts, pages = [], 0, 0
    for name, address in json.loads(trained.evaluate(ADDRESSES)).items():
        probe = page.request.get(address)
        if probe.status == 405 or "html" not in probe.headers["content-type"] or name in PARTS_OF_PAGES:
            continue
        page.goto(address)
        expect(page.locator(".chart.js-plotly-plot")).to_have_count(drawn := page.locator(".chart").count())
        page.evaluate("document.querySelectorAll('details:not(.menu)').forEach(details => details.open = true)")
        violations = Axe().run(page).response["violations"]
        findings += [
            (name, v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")
        ]
        findings += [(name, fault) for fault in set(page.evaluate(CRAMPED))]
        assert page.locator("html").get_attribute("lang") == language
        charts, pages = charts + drawn, pages + 1
    assert not findings, "\n".join(map(str, findings))
    assert (pages > 30, charts > 20) == (True, True)


def test_a_member_gets_by_with_the_keyboard_and_can_switch_language(trained, new_page):
    page = signed_in(new_page(trained), "member")

    def tab_to_and_enter(text):
        for _ in range(40):
            page.keyboard.press("Tab")
            if text in page.evaluate("document.querySelector(':focus')?.innerText ?? ''"):
                with page.expect_navigation():
                    page.keyboard.press("Enter")
                return
        pytest.fail(f"{text} cannot be reached")

    tab_to_and_enter("中文")
    expect(page.get_by_role("heading", level=1)).to_contain_text("115 學年度")
    tab_to_and_enter(page.locator("table.ranking tbody a").first.inner_text())
    expect(page.get_by_text("通過篩選校系", exact=True)).to_be_visible()


def test_standard_errors_appear_on_the_workings_page_when_asked_for(trained, new_page):
    page = signed_in(new_page(trained), "member")
    page.goto(json.loads(trained.evaluate(ADDRESSES))["workings"])
    page.get_by_role("button", name="Work out the standard errors").dblclick()
    expect(page.get_by_text("do not allow for the selection")).to_have_count(1, timeout=30_000)
    expect(page.get_by_role("rowheader", name="Intercept")).to_be_visible()
