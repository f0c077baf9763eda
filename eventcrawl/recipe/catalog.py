"""Finding recipe files: in the user's folders first, then among the shipped ones."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

from eventcrawl.model.failures import Cause, CrawlError

FILE_NAMES = ("recipe.yaml", "recipe.yml")


class RecipeFile(NamedTuple):
    slug: str
    file: Traversable
    folder: Traversable | None = None  # None for a lone file, which has no scraper.py
    shipped: bool = False


class Catalog:
    """The available recipes. `folders` is EVENTCRAWL_RECIPES: a list, or paths as in PATH."""

    def __init__(self, folders: str | Iterable[str] | None = None) -> None:
        paths = folders.split(os.pathsep) if isinstance(folders, str) else folders or ()
        self.folders = [Path(path).expanduser() for path in paths if path]

    def recipes(self) -> dict[str, RecipeFile]:
        """Map each slug to its file. No file is read, so a broken recipe hides no other."""
        found = _list(_shipped(), shipped=True)
        for folder in reversed(self.folders):
            found |= _list(folder)
        return dict(sorted(found.items()))

    def platforms(self) -> dict[str, RecipeFile]:
        found = _list(_shipped() / "_platforms", shipped=True)
        for folder in reversed(self.folders):
            found |= _list(folder / "_platforms")
        return found

    def find(self, name: str) -> RecipeFile:
        """Find a recipe by slug, or by the path of its file or folder."""
        recipes = self.recipes()
        if location := recipes.get(name.lower()) or at_path(Path(name)):
            return location
        from eventcrawl.recipe.document import suggestion  # late: it loads pydantic

        absent = "".join(
            f" (EVENTCRAWL_RECIPES names {f}, which is no folder)"
            for f in self.folders
            if not f.is_dir()
        )
        raise CrawlError(
            Cause.UNKNOWN_RECIPE,
            f"no recipe is named {name!r}{absent}; {suggestion(name, recipes)}",
        )

    def parents_for(self, child: RecipeFile) -> dict[str, RecipeFile]:
        """Return what a recipe may extend, which includes a shipped recipe that it hides."""
        others = {
            slug: at for slug, at in self.recipes().items() if str(at.file) != str(child.file)
        }
        shipped = {} if child.shipped else _list(_shipped(), shipped=True)
        platforms = self.platforms()
        hiding = {x: others[x] for x in others.keys() & platforms.keys() if self.hides_platform(x)}
        return shipped | others | platforms | hiding

    def hides_platform(self, slug: str) -> bool:
        """Whether a user's recipe bears a shipped platform's name, and is no site on it."""
        if (at := self.recipes().get(slug)) is None:
            return False
        from eventcrawl.recipe.document import Document  # late: it loads the YAML parser

        is_site = str(Document.read(at.file).data.get("extends")).lower() == slug
        return self.platforms()[slug].shipped and not is_site


def at_path(path: Path) -> RecipeFile | None:
    if not os.path.exists(path):  # noqa: PTH110 (unlike Path.exists, it takes any text)
        return None
    if path.is_dir():
        return _in_folder(path.resolve())
    if path.name in FILE_NAMES:
        return RecipeFile(path.resolve().parent.name.lower(), path, path.parent)
    return RecipeFile(path.stem.lower(), path)


def recipes_in(folder: Path) -> list[RecipeFile]:
    """The recipes of a folder that holds several; none if it is itself a recipe."""
    return [] if _in_folder(folder) else sorted(_list(folder).values(), key=lambda at: at.slug)


def _shipped() -> Traversable:
    packaged = files("eventcrawl") / "recipes"
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "recipes"


def _list(folder: Traversable, shipped: bool = False) -> dict[str, RecipeFile]:
    found = {}
    for entry in folder.iterdir() if folder.is_dir() else ():
        stem, _, suffix = entry.name.lower().rpartition(".")
        if entry.name.startswith(("_", ".")):
            continue
        if entry.is_dir() and (location := _in_folder(entry, shipped)):
            found[location.slug] = location
        elif suffix in ("yaml", "yml"):
            found[stem] = RecipeFile(stem, entry, None, shipped)
    return found


def _in_folder(folder: Traversable, shipped: bool = False) -> RecipeFile | None:
    present = (folder / name for name in FILE_NAMES if (folder / name).is_file())
    return next((RecipeFile(folder.name.lower(), file, folder, shipped) for file in present), None)
