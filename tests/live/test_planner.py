"""The committee's meeting in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from modeling import synthetic
from tests.live.browsing import A4_IN_POINTS, SCREENS, fits, press, signed_in, translator
from tests.support.markets import SMALL
from tests.support.office import PASSWORD, read_csv

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def sheet():
    """The first department's, by exam number. Three people tie for the last seat, and the interview parts only the first."""
    files = synthetic.simulate(SMALL)
    quota = files.quotas.query("year == 2026 and pool == ''").sort_values("department").iloc[0]
    rows = files.choices.query("year == 2026 and institution == @quota.institution and department == @quota.department")
    totals = rows.groupby("applicant")["total"].first().sort_values(ascending=False)
    regular = totals[totals.index.isin(rows.loc[rows["pool"] == "", "applicant"])]
    tied = regular.index[quota["quota"] - 2 : quota["quota"] + 1]
    totals[tied] = totals[tied[0]]
    table = rows[["applicant", "name", "pool"]].sort_values("applicant")
    table["total"] = table["applicant"].map(totals).astype(object).fillna("缺考")
    table["interview"] = (table["applicant"] == tied[0]) + 80
    assert {"缺考", "原住民"} <= {*table["total"], *table["pool"]}
    return table.set_axis(["學測應試號碼", "姓名", "名額類別", "甄選總成績", "面試"], axis=1), quota["quota"]


def load_sheet(page, table, say=str):
    page.get_by_role("link", name=say("Seat planner")).click()
    page.fill("#pasted", table.to_csv(sep="\t", index=False))
    press(page, say("Check the sheet"))
    page.get_by_role("combobox", name="面試").select_option("tiebreak1")
    press(page, say("Check again"))
    expect(page.get_by_text(f"面試 → {say('Tie-break 1')}")).to_be_visible()
    assert fits(page)
    press(page, say("Confirm and import"))
    page.get_by_role("link", name=say("Choose the cut-off")).click()
    expect(page.locator("#picture .js-plotly-plot")).to_be_visible()


def set_length(page, length):
    with page.expect_response(re.compile(f"waitlisted={length}&")):
        page.fill("#waitlisted", str(length))
    expect(page.locator("#verdict")).to_have_attribute("data-waitlisted", str(length))


@pytest.mark.parametrize("locale", ["en", "zh-TW"])
@pytest.mark.parametrize("screen", SCREENS)
def test_from_a_score_sheet_to_a_printed_list(trained, new_page, sheet, screen, locale):
    (table, quota), say = sheet, translator(locale)
    chair = signed_in(new_page(trained, locale=locale, **SCREENS[screen]), "member")
    load_sheet(chair, table, say)
    expect(chair.locator("#rows").get_by_text(say("Tied for the last seat"))).to_have_count(2)
    assert fits(chair)

    before, chart = chair.input_value("#cutoff"), chair.locator("#picture .chart")
    chart.scroll_into_view_if_needed()
    box = chart.bounding_box()
    if screen == "phone":
        chart.tap()
    else:
        chair.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 150)
        chair.mouse.down()
        chair.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 150, steps=10)
        chair.mouse.up()
    expect(chair.locator("#cutoff")).not_to_have_value(before)
    chair.fill("#cutoff", "66")
    expect(chair.locator("tr.cut-off")).to_have_text(say("Cut-off score: %(score)s") % {"score": 66})

    chair.locator("#lists a").last.click()
    chair.fill("#cutoff", "50")
    expect(chair.locator("tr.cut-off")).to_contain_text("50")
    chair.get_by_role("button", name=say("Submit to the office")).dblclick()
    expect(chair.get_by_text(say("Waiting for approval"))).to_be_visible()

    office = signed_in(new_page(trained, locale=locale, **SCREENS[screen]), "office")
    office.goto("/years/2026/committees/")
    expect(office.get_by_text(say("Not submitted: no scores yet"))).to_have_count(SMALL.departments - 1)
    assert fits(office)
    office.get_by_role("link", name=say("Review"), exact=True).click()
    press(office, say("Approve"))
    expect(office.get_by_role("link", name=say("Open the public list"))).to_be_visible()

    chair.reload()
    for link, word in [("Open the roster", "Committee chair"), ("Open the public list", "Wait-listed")]:
        chair.get_by_role("link", name=say(link)).click()
        expect(chair.get_by_text(say(word)).first).to_be_visible()
        assert fits(chair)
        assert "%" not in chair.locator("article").inner_text()
        size = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", chair.pdf(prefer_css_page_size=True))
        assert tuple(map(float, size.groups())) == pytest.approx(A4_IN_POINTS, abs=1)
        chair.go_back()

    choices = read_csv(trained.run("export", "choices", "--year", 2026).stdout)
    decided = choices[choices["decision"].notna()]
    is_listed, is_regular = decided["decision"] != "rejected", decided["pool"].isna()
    assert len(decided) == len(table)
    assert (is_listed == (decided["total"] >= is_regular.map({True: 66, False: 50}))).all()
    assert (is_regular & (decided["decision"] == "accepted")).sum() == quota + 1


def test_nobody_loses_work(trained, new_page, sheet):
    first, second = (signed_in(new_page(trained, **SCREENS["phone"]), role) for role in ("member", "office"))
    first.get_by_role("link", name="Seat planner").click()
    first.fill("#pasted", "half a sheet")
    for language in ("中文", "English"):
        press(first, language)
        expect(first.locator("#pasted")).to_have_value("half a sheet")
    load_sheet(first, sheet[0])
    first.fill("#name", "Monday")
    first.press("#name", "Enter")
    expect(first.get_by_text("The plan has been saved.")).to_be_visible()

    second.goto(first.url)
    set_length(second, 7)
    second.get_by_role("link", name="Rivals").click()
    set_length(first, 9)
    for language in ("中文", "English"):
        press(first, language)
        expect(first.locator("#waitlisted")).to_have_value("9")
    first.context.clear_cookies(name="sessionid")
    first.fill("#waitlisted", "11")
    first.fill("[name=username]", "member@example.edu")
    first.fill("[name=password]", PASSWORD)
    first.locator("main form button").click()
    expect(first.locator("#waitlisted")).to_have_value("11")
    first.get_by_role("button", name="Save", exact=True).dblclick()
    expect(first.get_by_text("Version 2")).to_be_visible()

    second.go_back()
    expect(second.locator("#waitlisted")).to_have_value("7")
    with second.expect_navigation():
        press(second, "Save")
    expect(second.get_by_role("alert").filter(has_text="after you opened it")).to_be_in_viewport()
    second.get_by_role("button", name="Save as a new plan").dblclick()
    expect(second.get_by_text("The plan has been saved.")).to_be_visible()
    assert (
        trained.evaluate("print([plan.regular_cut.waitlisted for plan in Plan.current().order_by('id')])") == "[11, 7]"
    )
