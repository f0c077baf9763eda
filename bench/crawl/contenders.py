"""The command of each contender. Every one writes out.jsonl in its working folder."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEERS = HERE / "peers"
SITE = HERE / "synthetic_site.py"
ENVIRONMENTS_FOLDER = HERE.parent / ".envs"
ENVIRONMENTS = {
    "scrapy": [f"scrapy=={version('scrapy')}"],
    "crawlee": ["crawlee[parsel,playwright]", "selectolax"],
    "bare": ["aiohttp", "selectolax", "playwright"],
    "crawl4ai": ["crawl4ai"],
}
SCRAPY_OUTPUT = ["-O", "out.jsonl", "-s", 'ADDONS={"timing.Addon":0}']


def ours(spider: str, **arguments: object) -> list[str]:
    """Give the arguments for any interpreter that has eventcrawl."""
    words = [word for name, value in arguments.items() for word in ("-a", f"{name}={value}")]
    return ["-m", "eventcrawl", "crawl", spider, *words, *SCRAPY_OUTPUT]


def our_follower(base: str) -> list[str]:
    place = {"timezone": "Europe/Berlin", "city": "Berlin", "country": "DE"}
    return ours("recipe", url=f"{base}/events/0", follow="/events/", **place)


def our_site(base: str, pages: int) -> list[str]:
    limits = {"depth": pages, "max_pages": pages}
    return ours("site", seeds=f"{base}/events/0", include="title,links", **limits)


def our_recipe(name: str, base: str) -> list[str]:
    return ours("recipe", name=HERE / "recipes" / name, base_url=base)


class Peers:
    """Each peer has a virtual environment under `folder`, made when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def python(self, name: str) -> str:
        python, ready = (self.folder / name / file for file in ("bin/python", "ready"))
        if not ready.exists():
            print(f"Installing {', '.join(ENVIRONMENTS[name])} in {ready.parent}", flush=True)
            subprocess.run([sys.executable, "-m", "venv", self.folder / name], check=True)
            subprocess.run([python, "-m", "pip", "install", "-q", *ENVIRONMENTS[name]], check=True)
            ready.touch()
        return str(python)

    def script(self, environment: str, name: str, *arguments: object) -> list[str]:
        return [self.python(environment), str(PEERS / f"{name}.py"), *map(str, arguments)]

    def spider(self, file: Path, *arguments: str) -> list[str]:
        run = [self.python("scrapy"), "-m", "scrapy", "runspider", str(file.resolve())]
        return [*run, *arguments, *SCRAPY_OUTPUT]
