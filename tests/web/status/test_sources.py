from prometheus_client.parser import text_string_to_metric_families

from tests.support.listings import NOW, begin
from tests.web.status.town import BLOCKED


def row_of(page, name):
    return next(row for row in page.texts("tbody tr") if row.startswith(name))


def test_sources_in_trouble_come_first_with_their_cause(visitor):
    page = visitor.open("/")
    rows = page.texts("tbody tr")
    failed, thin, well = (row_of(page, name) for name in ("Ticket", "Central", "Harbour"))
    assert rows.index(failed) < rows.index(thin) < rows.index(well)
    assert "Failed Blocked The site answered 403" in failed
    assert "Warning Fewer rows Found 9 listings" in thin
    assert well == "Harbour Hall 127.0.0.1 Healthy 46 2 hours ago in 22 hours Run now"


def test_the_sparkline_draws_each_recent_count(visitor):
    spark = visitor.open("/", q="library").tree.css_first("svg")
    heights = [int(bar.attributes["height"]) for bar in spark.css("rect")]
    assert spark.attributes["aria-label"].endswith("61, 66, 9")
    assert (len(heights), heights[-2:]) == (14, [26, 5])


def test_sources_are_filtered_by_health_and_name(visitor):
    assert visitor.open("/", q=" HARBOÜR ").texts("tbody th a") == ["Harbour Hall"]
    troubled = visitor.open("/", show="attention").texts("tbody th a")
    assert "Ticket Booth" in troubled and "Harbour Hall" not in troubled
    assert "No source matches" in visitor.open("/", q="zebra").text


def test_a_snooze_takes_a_source_out_of_the_alerts_until_it_is_ended(visitor):
    def needs_attention():
        families = text_string_to_metric_families(visitor.get("/metrics").text)
        family = next(f for f in families if f.name == "eventcrawl_source_needs_attention")
        return {sample.labels["source"]: sample.value for sample in family.samples}["library"]

    page = visitor.open("/site/sources/library")
    assert visitor.press(page, "Snooze", days="1e9").status == 400
    assert needs_attention() == 1
    page = visitor.press(page, "Snooze", days="7")
    assert "Snooze ends in 7 days" in page.text
    assert needs_attention() == 0
    assert "Central Library" not in visitor.open("/", show="attention").text
    visitor.press(page, "End the snooze")
    assert needs_attention() == 1


def test_a_run_shows_its_counts_and_rejected_rows(visitor):
    page = visitor.open(visitor.open("/site/sources/guide").link("1 Mar 2027, 06:00 UTC"))
    assert page.texts(".tile") == ["Listings 258", "New 28", "Changed 12", "Rejected 1"]
    assert "Unreadable date 'Every other full moon' is not a date title Night Swim" in page.text
    assert "Image 50%" in page.text


def test_a_run_that_ended_well_but_thin_says_so(visitor):
    page = visitor.open(visitor.open("/", q="library").link("Fewer rows"))
    assert page.texts(".banner") == ["Fewer rows Found 9 listings, against a usual 62."]


def test_a_failed_run_keeps_its_response_as_text(visitor):
    page = visitor.open(visitor.open("/site/sources/tickets").link("See the run"))
    assert "Blocked The site answered 403" in page.text
    assert page.tree.css_first("pre").text() == BLOCKED.evidence.body
    reply = visitor.get(page.link("Download"))
    assert reply.text == BLOCKED.evidence.body
    assert reply.headers["Content-Type"].startswith("text/plain")
    assert reply.headers["Content-Disposition"].startswith("attachment")


def test_a_run_under_way_has_a_page(visitor, town_store):
    run_id = begin(town_store, "by_hand", NOW)
    assert "Its counts are stored when it ends" in visitor.open(f"/site/runs/{run_id}").text
    assert "Not scheduled" in visitor.open("/site/sources/by_hand").text


def test_a_broken_recipe_is_named_with_its_place(visitor, town_server):
    file = town_server.cli.recipe("torn", "name: Torn\nendpoints: [")
    page = visitor.open("/site/sources/torn")
    assert "Broken recipe" in page.text and str(file) in page.text
    assert "Run now" not in page.text
