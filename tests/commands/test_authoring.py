"""lint, preview, record and propose, as a recipe's author uses them."""

from tests.sources import standins
from tests.support.cli import read_lines
from tests.support.pages import BANDS, json_ld, list_recipe, show, shows
from tests.support.site import Reply

PLACE = ("-a", "timezone=Europe/Warsaw", "-a", "city=Kraków", "-a", "country=PL")


def test_lint_checks_every_recipe_and_fails_for_one(cli):
    path = cli.recipe("hall", list_recipe(top="base_url: https://hall.example\nprority: 40"))
    result = cli("lint")
    assert result.stdout.splitlines() == [
        f"{path}:2: prority: unknown key; did you mean priority?",
        "8 checked, 1 with errors",
    ]
    assert result.returncode == 1


def test_preview_shows_raw_parsed_and_rejected_and_stores_nothing(cli, site):
    site["/"] = shows(
        [], show(1, "5 marca, godz. 19.00", "[bold]Amber[/bold]") + show(2, "wkrótce")
    )
    cli.recipe("hall", list_recipe("/?p={page}", f"base_url: {site.url}\nlanguage: pl"))
    result = cli("preview", "hall", *PLACE)
    [when] = [line for line in result.stdout.splitlines() if "5 marca, godz. 19.00" in line]
    assert "2027-03-05T18:00:00Z" in when
    assert all(
        words in result.stdout for words in ("[bold]Amber[/bold]", "unreadable_date", "wkrótce")
    )
    assert (result.returncode, len(site.pages), list(cli.folder.glob("*.db"))) == (0, 1, [])


def test_a_recording_holds_no_secret_and_replays_offline_on_its_own_clock(cli, site):
    echo = standins.TM_EVENTS[0] | {"url": "https://tickets.example/?apikey=synthetic-key"}
    standins.ticketmaster(site, [echo])
    record = ("record", "ticketmaster", *PLACE, "-a", f"base_url={site.url}", "-a", "rate_limit=0s")
    assert cli(*record, TICKETMASTER_KEY="synthetic-key").returncode == 0
    folder = cli.folder / "fixtures/ticketmaster"
    saved = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert not any(b"synthetic-key" in content for content in saved.values())

    site["/discovery/v2/events.json"] = Reply("", 403)
    assert cli(*record, TICKETMASTER_KEY="synthetic-key").returncode == 1
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == saved

    site.hits.clear()
    replayed = cli.crawl(replay=folder, env={"EVENTCRAWL_NOW": "2040-01-01T00:00:00Z"})
    assert (replayed.lines, site.hits) == (read_lines(folder / "expected.jsonl"), [])
    assert len(replayed.lines) == 1


def test_a_proposal_for_plain_html_has_selectors_and_gives_the_same_listings(cli, site):
    def card(n):
        return (
            f'<li class="gig"><a href="/gig/{n}"><h3>{BANDS[n]}</h3></a>'
            f'<span class="day">{n + 1} April 2027</span> <span class="hour">20:00</span></li>'
        )

    head = "<title>Gigs | Old Mill</title>"
    site["/gigs"] = (
        f'{head}<ul>{"".join(map(card, range(6)))}</ul><a class="next" href="/more">Next</a>'
    )
    site["/more"] = f"{head}<ul>{''.join(map(card, range(6, 12)))}</ul>"
    result = cli("propose", f"{site.url}/gigs", *PLACE, "-o", "mill.yaml")
    assert result.stdout == (cli.folder / "mill.yaml").read_text()
    assert all(words in result.stdout for words in ("container:", "next_link", "min_events: 2"))
    assert BANDS[0] in result.stderr

    def essentials(crawl):
        return sorted(
            (x["event_id"], x["title"], x["starts_at"], x["venue_data"]["name"])
            for x in crawl.lines
        )

    bare = cli.crawl(*PLACE, url=f"{site.url}/gigs")
    assert (len(bare.lines), essentials(cli.crawl(name="mill.yaml"))) == (12, essentials(bare))


def test_a_doubtful_proposal_warns_beside_the_recipe(cli, site):
    site["/"] = json_ld(BANDS[0], "2027-04-01")
    result = cli("propose", site.url + "/", *PLACE)
    assert "Warning: No event has a time of day" in result.stderr
    assert "Confidence: " in result.stderr and "Warning" not in result.stdout


def test_a_proposal_for_structured_data_needs_no_selectors(cli, site):
    site["/"] = json_ld(BANDS[0], "2027-04-01T20:00")
    assert cli("propose", site.url + "/", *PLACE).stdout.endswith(
        "endpoints:\n  events:\n    url: /\n"
    )
