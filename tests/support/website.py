"""Publishing synthetic events, and reading the result as a visitor's browser would."""

import json
import mimetypes
import textwrap
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from tests.support.commands import Commands, line
from tests.support.site import Reply

CALENDAR = """
name: What's on in Kraków
url: https://whatson.example/krakow
timezone: Europe/Warsaw
feeds:
  music: {category: concerts}
"""


def show(title, day, clock="20:00", place="Klub Pod Lipami", **changes):
    """A feed line on a day of March 2027, whose first is the tests' Monday."""
    starts_at = f"2027-03-{day:02}T{clock}:00+01:00"
    venue = {"name": place} | changes.pop("venue", {})
    values = {"title": title, "starts_at": starts_at, "venue": venue} | changes
    return line(f"{title} {day} {clock}", **values)


def film(title, day, clock, **changes):
    return show(title, day, clock, "Kino Wisła", movie={"title": title}, **changes)


class Website(Commands):
    """The commands, with the folder `public` to publish to."""

    def __init__(self, folder, database_url=None):
        super().__init__(folder, database_url)
        self.public = folder / "public"

    def describe(self, text):
        file = self.folder / "calendar.yaml"
        file.write_text(textwrap.dedent(text), encoding="utf-8")
        self.settings["EVENTCRAWL_CALENDAR"] = str(file)

    def publish(self, *lines, **settings):
        if lines:
            loaded = self.load(lines)
            assert loaded.returncode == 0, loaded.stderr
        result = self("publish", "public", **settings)
        assert result.returncode == 0, result.stderr
        return result

    def files(self):
        found = (path for path in self.public.rglob("*") if path.is_file())
        return {str(path.relative_to(self.public)): path.read_bytes() for path in found}

    def page(self, path):
        return LexborHTMLParser((self.public / path).read_text(encoding="utf-8"))

    def texts(self, path, selector):
        return [" ".join(node.text().split()) for node in self.page(path).css(selector)]

    def lines(self):
        return json.loads((self.public / "events.json").read_bytes())

    def path_of(self, title):
        return next(f"events/{x['id']}.html" for x in self.lines() if x["title"] == title)

    def reachable(self):
        """Return the files that links lead to from the front page. A broken link fails."""
        seen, waiting = set(), ["index.html"]
        while waiting:
            if (path := waiting.pop()) in seen:
                continue
            seen.add(path)
            assert (self.public / path).is_file(), path
            for node in self.page(path).css("[href], [src]") if path.endswith(".html") else ():
                link = node.attributes.get("href") or node.attributes["src"]
                if not urlsplit(link).scheme:
                    waiting.append(urlsplit(urljoin(path, link)).path)
        return seen


def host(site, folder, prefix="/"):
    """Have a loopback site serve a folder, as any static host does."""

    def answer(hit):
        file = Path(folder, hit.path.removeprefix(prefix) or "index.html")
        if not (hit.path.startswith(prefix) and file.is_file()):
            return Reply("Not found", 404)
        return Reply(file.read_bytes(), headers={"Content-Type": mimetypes.guess_type(file)[0]})

    site["*"] = answer
