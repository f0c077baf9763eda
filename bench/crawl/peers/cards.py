"""The eight fields of a rendered card: a selector, and an attribute or None for the text."""

FIELDS = {
    "title": (".title", None),
    "url": ("a.more", "href"),
    "starts_at": ("time", "datetime"),
    "venue": (".venue", None),
    "city": (".city", None),
    "price": (".price", None),
    "image": ("img", "src"),
    "summary": (".summary", None),
}
