"""The command line, run as a user would run it."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]
NOW = "2027-03-01T09:00:00Z"
PROGRAM = Path(sys.executable).with_name("eventcrawl")


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


class Cli:
    """Runs `eventcrawl` in one folder, on a fixed clock, with no pause between requests."""

    def __init__(self, folder):
        self.folder = folder
        self.prepare = None  # called in a background command's process before it starts
        self.env = {name: value for name, value in os.environ.items() if not _is_ours(name)} | {
            "EVENTCRAWL_NOW": NOW,
            "EVENTCRAWL_RATE_LIMIT": "0s",
            "EVENTCRAWL_RETRY_BACKOFF": "10ms",
            "EVENTCRAWL_RECIPES": str(folder / "recipes"),
        }
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)
        (folder / "recipes").mkdir(exist_ok=True)

    def __call__(self, *args, **env):
        command = [PROGRAM, *map(str, args)]
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.env | env,
            capture_output=True,
            text=True,
            timeout=180,
        )

    def start(self, *args, log="process.log", **env):
        """Start a command in the background, its output going to `log` in the folder."""
        with (self.folder / log).open("a") as file:
            command = [PROGRAM, *map(str, args)]
            return subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.env | env,
                stdout=file,
                stderr=file,
                preexec_fn=self.prepare,
            )

    def recipe(self, slug, text, **files):
        """Save a recipe where `-a name=slug` finds it. `scraper_py=` becomes scraper.py."""
        folder = self.folder / "recipes" / slug
        folder.mkdir(exist_ok=True)
        for name, content in {"recipe_yaml": text, **files}.items():
            (folder / name.replace("_", ".")).write_text(textwrap.dedent(content), encoding="utf-8")
        return folder / "recipe.yaml"

    def crawl(self, *options, env=None, **arguments):
        """Run `crawl recipe -a …`; the result has the feed's lines as `.lines`."""
        feed = self.folder / "feed.jsonl"
        feed.unlink(missing_ok=True)
        words = [word for name, value in arguments.items() for word in ("-a", f"{name}={value}")]
        result = self("crawl", "recipe", *words, "-O", feed, *options, **(env or {}))
        result.lines = read_lines(feed) if feed.exists() else []
        return result


def _is_ours(name):
    return name.startswith("EVENTCRAWL_") and name != "EVENTCRAWL_CHROMIUM"
