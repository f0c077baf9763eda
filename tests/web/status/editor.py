"""What an editor does in a real browser, in a word each."""


def press(page, name, scope=None):
    with page.expect_navigation():
        (scope or page).get_by_role("button", name=name).first.click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def fill(page, **values):
    """Fill in the first input with each label. An underscore stands for a space."""
    for label, value in values.items():
        page.get_by_label(label.replace("_", " ")).first.fill(value)


def press_twice(page, name):
    """Send a form twice at once, as a double click on a slow connection does."""
    send = """async button => {
        const body = new URLSearchParams(new FormData(button.form, button));
        const to = button.form.getAttribute("action");
        await Promise.all([1, 2].map(() => fetch(to, {method: "POST", body, redirect: "manual"})));
    }"""
    page.get_by_role("button", name=name).first.evaluate(send)
    press(page, name)


def notice(page):
    return page.locator(".notice p").inner_text()


def undo(page):
    press(page, "Undo", page.locator(".notice"))


def text(page, selector="main"):
    return " ".join(page.locator(selector).first.inner_text().split())


def rows(page):
    return [" ".join(each.split()) for each in page.locator(".preview tbody tr").all_inner_texts()]
