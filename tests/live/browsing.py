from tests.support.office import PASSWORD


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def signed_in(page, role):
    page.goto("/login/")
    page.fill("[name=username]", f"{role}@example.edu")
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.locator("main form button").click()
    return page
