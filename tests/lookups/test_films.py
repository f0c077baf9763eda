from tests.support.commands import Commands, line
from tests.support.lookups import film, tmdb
from tests.support.site import Reply

KEY = {"TMDB_KEY": "0123456789abcdef"}


def showtime(number, title, **movie):
    return line(
        str(number),
        title=f"{title} at Kino Pod Lipami",
        starts_at=f"2027-12-0{number}T19:00:00Z",
        movie={"title": title, "year": 2027, **movie},
    )


def ids(run):
    return [event["movie"]["tmdb_id"] for event in run.events()]


def test_versions_of_a_film_share_one_search_and_the_match_expires(
    tmp_path, database_url, stand_in, site
):
    run = Commands(tmp_path, database_url)
    run.settings |= stand_in
    site["/3/search/movie"] = tmdb(film(8, "Zimowy ogród zła", 2027), film(9, "Zimowy ogród", 2027))
    lines = [showtime(1, "Zimowy ogród"), showtime(2, "Zimowy ogród 3D"), showtime(3, "Lato")]
    run.load(lines)
    assert site.hits == []
    assert "tmdb: 2 found, 1 not found, 0 waiting (2 requests)" in run.load(lines, **KEY).stderr
    asked = {(hit.query["query"], hit.query["language"], hit.query["api_key"]) for hit in site.hits}
    assert asked == {(title, "pl-PL", KEY["TMDB_KEY"]) for title in ("Zimowy ogród", "Lato")}
    run.load(lines, EVENTCRAWL_NOW="2027-08-01T00:00:00Z")
    assert ids(run) == [9, 9, None]
    run.load(lines, EVENTCRAWL_NOW="2027-08-30T00:00:00Z")
    assert ids(run) == [None] * 3


def test_the_original_title_is_searched_for_when_the_local_one_finds_nothing(run, site):
    found = tmdb(film(9, "Le Jardin", 2026))
    site["*"] = lambda hit: found if hit.query["query"] == "Le Jardin" else tmdb()
    run.load(
        [showtime(1, "Ogród", original_title="Le Jardin"), showtime(2, "Lato", tmdb_id=4)], **KEY
    )
    assert (ids(run), len(site.hits)) == ([9, 4], 2)


def test_a_refused_key_is_reported_without_being_shown(run, site, caplog):
    caplog.set_level("DEBUG")
    site["*"] = lambda hit: Reply({"status_message": f"Invalid key {hit.query['api_key']}"}, 401)
    run.load([showtime(1, "Ogród")])
    result = run("geocode", **KEY)
    assert (result.returncode, result.stderr) == (1, "error: tmdb: HTTP 401: Invalid key ***\n")
    assert KEY["TMDB_KEY"] not in caplog.text
    site["*"] = tmdb(film(9, "Ogród", 2027))
    assert run("geocode", **KEY).returncode == 0
    assert ids(run) == [9]
