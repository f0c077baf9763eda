import signal
from itertools import pairwise

import psutil
import pytest

from eventcrawl.storage.crawls import processes
from eventcrawl.storage.crawls.liveness import read_pulses
from eventcrawl.storage.store import Store
from tests.support.pages import list_recipe, shows
from tests.support.scheduling import HANGING, Gate, Sources, alive, later
from tests.support.site import Reply
from tests.support.waiting import wait_until


def process_of(sources, slug):
    with Store.open(sources.url) as store:
        pulses = store.database.read(read_pulses)
    return processes.find(pulses[sources.runs(slug)[-1].id].process)


def test_each_source_runs_when_due_and_trouble_in_one_stops_no_other(cli, site, sources):
    sources.add("daily", shows([1, 2]))
    sources.add("weekly", shows([3]), "every: 7d")
    sources.add("off", shows([4]), "enabled: false")
    sources.add("down", Reply("", 404))
    sources.add("keyed", shows([5]), "secrets: [SYNTHETIC_UNSET_KEY]")
    cli.recipe("typo", "base_url: [")
    sets = "params: {hall: a}\nschedule: [{hall: a}, {hall: b}]"
    site["/halls"] = lambda hit: shows([6 if hit.query["hall"] == "a" else 7])
    sources.add("halls", top=sets, text=list_recipe("/halls?hall={hall}"))

    first = cli("schedule", "--once")
    assert first.returncode == 1
    for words in ("typo/recipe.yaml:1", "down failed (not_found)", "A shipped recipe is not"):
        assert words in first.stderr
    assert [hit.query["hall"] for hit in sources.asked("halls")] == ["a", "b"]
    assert len(sources.commands.events()) == 5
    assert {slug: row["cause"] or row["state"] for slug, row in sources.status().items()} == {
        **dict.fromkeys(("daily", "weekly", "halls"), "ok"),
        **{"off": "off", "down": "not_found", "keyed": "missing_secret", "typo": "bad_recipe"},
    }

    def asked_at(now):
        site.hits.clear()
        cli("schedule", "--once", EVENTCRAWL_NOW=now)
        return sorted(hit.path for hit in site.pages)

    assert asked_at(later(minutes=4)) == []
    assert asked_at(later(minutes=5)) == ["/down"]
    assert sources.status(later(minutes=5))["down"]["next_run_at"] == later(minutes=25)
    # A daily cron line fires a little before the day is full.
    assert asked_at(later(days=1, seconds=-5)) == ["/daily", "/down", "/halls", "/halls"]
    # After downtime, each runs once, not once for each day missed.
    assert asked_at(later(days=9)) == ["/daily", "/down", "/halls", "/halls", "/weekly"]


def test_a_shipped_recipe_is_scheduled_only_if_extended(cli, site, sources):
    nothing = sources.commands("status")
    assert (nothing.returncode, "A shipped recipe is not" in nothing.stdout) == (0, True)
    site["*"] = Reply("", 404)
    cli.recipe("guide", f"extends: karnet\nbase_url: {site.url}\nrate_limit: 0s")
    assert "Scheduling 1 source on this machine" in cli("schedule", "--once").stderr
    assert (list(sources.status()), bool(site.pages)) == (["guide"], True)


@pytest.mark.parametrize(
    ("words", "settings", "said"),
    [
        ([], {"EVENTCRAWL_RECIPES": ""}, "there is nothing to schedule"),
        ([], {"EVENTCRAWL_RECIPES": "nowhere"}, "names nowhere, which is no folder"),
        (["dialy"], {}, "did you mean daily?"),
        ([], {"EVENTCRAWL_SCHEDULE_JOBS": "0"}, "EVENTCRAWL_SCHEDULE_JOBS must be"),
        ([], {"EVENTCRAWL_SCHEDULE_BACKOFF": "soon"}, "EVENTCRAWL_SCHEDULE_BACKOFF: 'soon'"),
        ([], {"EVENTCRAWL_SCRAPYD": "ftp://127.0.0.1"}, "EVENTCRAWL_SCRAPYD must be"),
        ([], {"EVENTCRAWL_WEBHOOK_URL": "hooks/secret"}, "EVENTCRAWL_WEBHOOK_URL must start"),
    ],
)
def test_a_wrong_name_or_setting_is_refused_before_any_run(
    monkeypatch, site, sources, words, settings, said
):
    monkeypatch.setattr("eventcrawl.runner.logs.install_logging", lambda settings: None)
    sources.add("daily", shows([1]))
    result = sources.commands("schedule", "--once", *words, **settings)
    assert (result.returncode, said in result.stderr, site.hits) == (1, True, [])


def test_two_schedulers_run_each_source_once(cli, site, database_url, background):
    sources, gate = Sources(cli, site, database_url), Gate(shows([1]))
    slugs = [f"source{number}" for number in range(6)]
    for slug in slugs:
        sources.add(slug, gate)
    pair = [background("schedule", "--once", EVENTCRAWL_SCHEDULE_JOBS="3") for _ in range(2)]
    wait_until(lambda: len(site.pages) >= 6)  # more than either can run alone
    gate.open.set()
    assert [process.wait(120) for process in pair] == [0, 0]
    assert [(sources.outcomes(slug), len(sources.asked(slug))) for slug in slugs] == [
        (["ok"], 1)
    ] * 6


def test_a_source_that_is_running_is_left_alone_even_if_its_scheduler_died(
    cli, sources, background
):
    sources.add("slow", gate := Gate(shows([1])), "timeout: 3m")
    first = background("schedule")
    wait_until(lambda: sources.asked("slow"))
    first.kill()
    second = cli("schedule", "--now", "slow")
    assert (second.returncode, "slow is running already" in second.stderr) == (1, True)
    gate.open.set()
    wait_until(lambda: sources.outcomes("slow") == ["ok"])
    assert len(sources.asked("slow")) == 1


def test_the_daemon_retries_a_killed_run_sees_new_recipes_and_stops_cleanly(sources, background):
    sources.add("slow", gate := Gate(shows([1])), "timeout: 3m")
    daemon = background("schedule")
    wait_until(lambda: sources.asked("slow"))
    process_of(sources, "slow").kill()
    gate.open.set()
    wait_until(lambda: sources.outcomes("slow") == ["process_died", "ok"])

    sources.add("new", gate := Gate(shows([2])), "timeout: 3m")
    wait_until(lambda: sources.asked("new"))
    family = psutil.Process(daemon.pid).children(recursive=True)
    daemon.send_signal(signal.SIGTERM)
    assert daemon.wait(120) == 0
    gate.open.set()
    wait_until(lambda: not alive(family))
    assert sources.outcomes("new") == ["interrupted"]


def test_status_closes_a_run_whose_process_died(sources, background):
    sources.add("slow", gate := Gate(shows([1])), "timeout: 3m")
    crawl = background("crawl", "slow")
    wait_until(lambda: sources.asked("slow"))
    assert sources.status()["slow"]["running"]
    crawl.kill()
    crawl.wait()
    gate.open.set()
    assert sources.status()["slow"]["cause"] == "process_died"


def test_the_deadline_ends_a_hung_run_and_its_browser(site, sources, background, chromium):
    site["/stuck"] = "<p>Synthetic</p>"
    sources.add("stuck", scraper_py=HANGING)
    scheduler = background("schedule", "--once")
    wait_until(lambda: sources.asked("stuck"))
    family = psutil.Process(scheduler.pid).children(recursive=True)
    assert any("chrom" in process.name() for process in alive(family))
    sources.age_runs(hours=1)
    assert scheduler.wait(120) == 1
    wait_until(lambda: not alive(family))
    assert sources.outcomes("stuck") == ["deadline"]


def test_runs_in_different_processes_share_a_hosts_rate_limit(cli, site, sources):
    for slug in ("left", "right"):
        site[f"/{slug}"] = lambda hit: shows([int(hit.query["n"])])
        text = list_recipe(f"/{slug}?n={{n}}", endpoint="for_each: {n: [1, 2, 3, 4, 5, 6]}")
        sources.add(slug, top="rate_limit: 250ms", text=text)
    assert cli("schedule", "--once").returncode == 0
    hits = site.pages
    assert sum(a.path != b.path for a, b in pairwise(hits)) > 1, "the runs did not overlap"
    # Apart, each would take 5 pauses. A busy machine may send the first request late.
    assert hits[-1].at - hits[0].at > 9 * 0.25
