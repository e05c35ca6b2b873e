import pytest
from playwright.sync_api import expect

from tests.live.browsing import press, signed_in
from tests.support.office import read_csv

pytestmark = pytest.mark.live


def test_plan_a_department_from_paste_to_download(trained, new_page):
    page = signed_in(new_page(trained, permissions=["clipboard-read", "clipboard-write"]), "member")
    page.get_by_role("link", name="Seat planner").click()
    expect(page.get_by_text("Start with your own order of merit")).to_be_visible()
    numbers = [line.split()[0] for line in page.locator("textarea[readonly]").input_value().splitlines()]

    page.evaluate(
        "text => navigator.clipboard.writeText(text)",
        "准考證號\t總分\n" + "\n".join(f"{n}\t{900 - i}" for i, n in enumerate(numbers)),
    )
    page.locator("#id_order").focus()
    page.keyboard.press("Control+V")
    shortest = page.locator("#shortest").inner_text()
    expect(page.locator("#answer .js-plotly-plot")).to_be_visible()
    page.fill("#id_waitlisted", shortest)
    expect(page.get_by_text(f"with a wait list of {shortest}")).to_be_visible()

    page.locator("#id_order").focus()
    for key in ("Control+Home", "ArrowDown", "Alt+ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#answer tbody tr").first).to_contain_text(numbers[1])
    page.fill("#id_name", "Monday")
    press(page, "Save")
    with page.expect_download() as download:
        page.get_by_role("link", name="Decisions for the office").click()
    download.value.save_as(saved := trained.home / "plan.xlsx")

    page.get_by_role("link", name="Start a new plan").click()
    page.set_input_files("#file", saved)
    expect(page.locator("#answer tbody tr").first).to_contain_text(numbers[1])

    trained.run("load", saved)
    forecast = read_csv(trained.run("export", "forecast", "--year", 2026).stdout)
    assert len(forecast) == forecast["quota"][0] + int(shortest)
    assert forecast["chance_full"].iloc[-1] == pytest.approx(0.95, abs=0.02)
