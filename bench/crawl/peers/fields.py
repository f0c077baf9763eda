"""What the peers extract."""

EVENT_PAGE = {
    "title": "h1.event-title::text",
    "starts_at": "time.event-start::attr(datetime)",
    "venue": ".event-venue::text",
    "city": ".event-city::text",
    "price": ".event-price::text",
    "image": "img.event-image::attr(src)",
    "summary": ".event-summary::text",
}
# A selector, and an attribute or None for the text.
CARD = {
    "title": (".title", None),
    "url": ("a.more", "href"),
    "starts_at": ("time", "datetime"),
    "venue": (".venue", None),
    "city": (".city", None),
    "price": (".price", None),
    "image": ("img", "src"),
    "summary": (".summary", None),
}
