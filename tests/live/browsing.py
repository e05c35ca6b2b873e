from babel.messages.pofile import read_po

from tests.support.office import PASSWORD
from tests.support.stack import ROOT

SCREENS = {
    "laptop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}
A4_IN_POINTS = 595, 842


def translator(locale):
    with (ROOT / "admissions/locale/zh_Hant/LC_MESSAGES/django.po").open("rb") as file:
        chinese = read_po(file)
    return (lambda text: text) if locale == "en" else (lambda text: chinese[text].string)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def signed_in(page, role):
    page.goto("/login/")
    page.fill("[name=username]", f"{role}@example.edu")
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.locator("main form button").click()
    return page
