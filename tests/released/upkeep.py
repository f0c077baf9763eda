"""What someone does with a database and files that a release left, and what they see.

The release went through these same steps when its data was made, and its answers are the
expected ones. Only the command line and the API are used, so that any release can.
"""

import json
import shutil

from tests.released import town
from tests.support.server import Server

STEPS = ("same pages", "changed pages", "rebuilt", "undone", "released")
_FILTERS = ("--city", "leeds", "--venue", "the lantern hall", "--source", "guide")


class Operator:
    """`command` runs one that starts no crawl; the tests give a quicker one than `cli`."""

    def __init__(self, cli, site, database_url, command=None):
        self.cli, self.site, self._command = cli, site, command or cli
        self.settings = {
            "EVENTCRAWL_DATABASE_URL": database_url,
            "EVENTCRAWL_RECIPES": cli.env["EVENTCRAWL_RECIPES"],
        }
        self.begin(3)

    def begin(self, day):
        town.serve(self.site, day)
        self.settings["EVENTCRAWL_NOW"] = f"2027-03-0{day}T09:00:00Z"

    def __call__(self, *words, exits=(0,)):
        result = self._command(*words, **self.settings)
        assert result.returncode in exits, f"{words}: {result.stdout}{result.stderr}"
        return result.stdout

    def online(self, *words, **env):
        result = self.cli(*words, **self.settings | town.environment(self.site) | env)
        assert result.returncode == 0, f"{words}: {result.stdout}{result.stderr}"

    def crawl_bare_url(self, *options, **env):
        place = arguments(town.PLACE | {"url": town.BARE_URL})
        self.online("crawl", "recipe", *place, *options, **env)

    def server(self):
        return Server(self.cli.folder, **self.settings)

    def events(self, since=0):
        return _lines(self("export", "-o", "-", "--since", since))

    def decisions(self):
        self("decisions", "export", "decisions.out")
        return _lines((self.cli.folder / "decisions.out").read_text(encoding="utf-8"))

    def revision(self):
        return max(event["revision"] for event in self.events())


def arguments(values):
    return [word for name, value in values.items() for word in ("-a", f"{name}={value}")]


def carry_on(operator, data, job):
    """Open a kept database, go on using it, and return what each step showed."""
    shutil.copytree(data / "recipes", operator.cli.folder / "recipes", dirs_exist_ok=True)
    seen = {
        "events": operator.events(),
        "decisions": operator.decisions(),
        "review": json.loads(operator("review", "--json")),
        "status": json.loads(operator("status", "--json", exits=(0, 1))),
        "search": [x["id"] for x in _lines(operator("export", "-o", "-", *_FILTERS))],
    }
    with operator.server() as server:
        seen["job"] = server.http.get(f"{job}/stats").json()
        seen["pages"] = server.http.get(f"{job}/results").json()["pages"]
        seen["found"] = [x["id"] for x in server.http.get("/events?q=orchard").json()["events"]]
        metrics = server.http.get("/metrics").text.splitlines()
        seen["metrics"] = dict(line.rsplit(" ", 1) for line in metrics if line[0] != "#")

    def step(name, action):
        revision = operator.revision()
        action()
        seen[name] = {
            "events": {event["id"]: _identity(event) for event in operator.events()},
            "since": sorted(event["id"] for event in operator.events(revision)),
            "decisions": operator.decisions(),
        }

    def crawl(day, **env):
        operator.begin(day)
        operator.online("schedule", "--now", **env)
        operator.crawl_bare_url(**env)

    step("same pages", lambda: crawl(4))
    seen["requests"] = sorted(map(_request, operator.site.pages))
    seen["geocoded"] = [hit.query["q"] for hit in operator.site.pages if hit.path == "/api"]
    step("changed pages", lambda: crawl(5, EVENTCRAWL_FRESHNESS="0s"))
    step("rebuilt", lambda: operator("rebuild"))
    in_force = [each["id"] for each in seen["decisions"] if not each["revoked_at"]]
    step("undone", lambda: [operator("undo", decision) for decision in in_force])
    step("released", lambda: operator("review", "--release", seen["review"]["held"][0]["source"]))
    return seen


def load_files(operator, data):
    """Fill an empty database from kept feeds and decisions, and return its events."""
    operator("decisions", "load", data / "decisions.jsonl")
    for feed in sorted((data / "feeds").iterdir()):
        operator("import", feed, "--strict")
    return {event["id"]: _identity(event) for event in operator.events()}


def _identity(event):
    """What must outlast any change in how pages are read, and what people decided."""
    venue = event["venue_data"]
    kept = ["title", "starts_at", "status", "merged_into", "withdrawn_because"]
    kept += [name for name, origin in event["provenance"].items() if origin == "override"]
    return {name: event.get(name) for name in kept} | {
        "venue": venue["id"],
        "venue is renamed": venue["name"] == town.RENAMED,
        "sources": sorted(listing["source"] for listing in event["listings"]),
    }


def _request(hit):
    return hit.path + (" if changed" if hit.headers["If-None-Match"] else "")


def _lines(text):
    return [json.loads(line) for line in text.splitlines()]
