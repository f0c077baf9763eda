"""Microdata, RDFa and microformats."""

from tests.support.reading import local, one, shows

SCOPE = 'itemscope itemtype="https://schema.org/{}"'


def test_microdata_keeps_nested_items_apart():
    listing = one(f"""
        <div {SCOPE.format("MusicEvent")}>
          <div itemprop="location" {SCOPE.format("Place")}><b itemprop="name">Attic</b>
            <p itemprop="address" {SCOPE.format("PostalAddress")}>Ring 1</p></div>
          <div itemprop="review" {SCOPE.format("Review")}><i itemprop="name">Great</i></div>
          <a itemprop="url name" href="/e/owl"><span>Owl</span><br>Trio</a>
          <time itemprop="startDate" datetime="2027-03-05T20:00">Friday</time>
          <p itemprop="offers" {SCOPE.format("Offer")}><meta itemprop="price" content="9">
            <link itemprop="availability" href="https://schema.org/SoldOut"></p>
        </div>""")
    assert (listing.title, local(listing)) == ("Owl Trio", "2027-03-05 20:00")
    assert listing.source_url == "https://hall.example/e/owl"
    assert (listing.venue_data.name, listing.venue_data.address) == ("Attic", "Ring 1")
    assert (listing.min_price, listing.sold_out) == (9, True)


def test_microdata_itemref_and_a_start_in_two_parts():
    listing = one(f"""
        <div {SCOPE.format("Event")} itemref="head"><meta itemprop="startDate" content="2027-03-05">
          <span itemprop="startDate">20:30</span></div>
        <header id="head"><h2 itemprop="name">Owl Trio</h2></header>""")
    assert (listing.title, local(listing)) == ("Owl Trio", "2027-03-05 20:30")


def test_events_inside_an_item_of_another_type():
    row = (
        f'<li itemprop="itemListElement" {SCOPE.format("Event")}><b itemprop="name">{{}}</b>'
        '<span itemprop="startDate">{} March 2027, 8pm</span></li>'
    )
    page = f"<ul {SCOPE.format('ItemList')}>{row.format('Owl', 5)}{row.format('Wren', 6)}</ul>"
    assert shows(page) == [("Owl", "2027-03-05 20:00"), ("Wren", "2027-03-06 20:00")]


def test_rdfa():
    page = """<div vocab="https://schema.org/" typeof="Event"><b property="schema:name">Owl</b>
        <span property="startDate" content="2027-03-05T20:00">Friday</span></div>"""
    assert shows(page) == [("Owl", "2027-03-05 20:00")]


def test_h_event():
    listing = one("""
        <div class="h-event">
          <p class="p-location h-card"><span class="p-name">Attic</span>
            <span class="p-street-address">Ring 1</span></p>
          <a class="p-name u-url" href="/e/owl">Owl Trio</a>
          <time class="dt-start" datetime="2027-03-05 20:00">Friday</time>
          <time class="dt-end" datetime="22:00">ten</time>
        </div>""")
    assert (listing.title, local(listing)) == ("Owl Trio", "2027-03-05 20:00")
    assert listing.to_json()["ends_at"] == "2027-03-05T21:00:00Z"
    assert (listing.venue_data.name, listing.venue_data.address) == ("Attic", "Ring 1")
    assert (listing.source_url, listing.metadata["reader"]) == (
        "https://hall.example/e/owl",
        "h-event",
    )


def test_hcalendar_with_the_value_class_pattern():
    page = """
        <p class="vevent"><b class="summary">Owl</b>
          <abbr class="dtstart" title="2027-03-05T20:00:00+01:00">Friday</abbr></p>
        <p class="vevent"><b class="summary">Wren</b><span class="dtstart">
          <span class="value">21:00</span> on <abbr class="value" title="2027-03-06">Sat</abbr>
        </span></p>"""
    assert shows(page) == [("Owl", "2027-03-05 20:00"), ("Wren", "2027-03-06 21:00")]
