"""A client that reads the site's pages and submits their forms, as a browser would."""

import httpx
from selectolax.lexbor import LexborHTMLParser


class Page:
    def __init__(self, reply):
        self.reply, self.status, self.path = reply, reply.status_code, reply.url.path
        self.tree = LexborHTMLParser(reply.text)
        self.text = " ".join(self.texts("main"))

    def texts(self, selector):
        return [words(node) for node in self.tree.css(selector)]

    def link(self, text):
        return next(a.attributes["href"] for a in self.tree.css("a") if words(a) == text)

    def form(self, button, about=""):
        """Return the action and the hidden fields of the first form with such a button."""
        for form in self.tree.css("form[method=post]"):
            for node in form.css("button"):
                if words(node) == button and about in node.attributes.get("aria-label", ""):
                    fields = (each.attributes for each in (*form.css("[type=hidden]"), node))
                    sent = {each["name"]: each["value"] or "" for each in fields if "name" in each}
                    return node.attributes.get("formaction", form.attributes["action"]), sent
        raise AssertionError(f"no {button!r} button in: {self.text}")


class Visitor(httpx.Client):
    def __init__(self, url, **options):
        super().__init__(
            base_url=url, follow_redirects=True, timeout=120, trust_env=False, **options
        )

    def open(self, path, **query):
        return Page(self.get(path, params=query or None))

    def press(self, page, button, about="", headers=None, **fields):
        action, hidden = page.form(button, about)
        return Page(self.post(action, data=hidden | fields, headers=headers))


def words(node):
    return " ".join(node.text(separator=" ").split())
