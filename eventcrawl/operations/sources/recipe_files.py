"""Writing the user's recipe files: whole or not at all, checked first, and with a way back.

A file's earlier versions, and removed recipes, are in dotted folders, which the catalog skips.
"""

from __future__ import annotations

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from eventcrawl.engine.checks import selector_problems
from eventcrawl.exporters.files import write_atomically
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.catalog import FILE_NAMES, Catalog, RecipeFile
from eventcrawl.recipe.document import Document
from eventcrawl.recipe.loading import load_document

VERSIONS_KEPT = 20
NO_FOLDER = (
    "There is no folder to save recipes in. Set EVENTCRAWL_RECIPES to one, here and for the"
    " schedule."
)
_VERSIONS, _REMOVED = ".versions", ".removed"


@dataclass(frozen=True, slots=True)
class RecipeVersion:
    number: int
    replaced_at: datetime  # on the real clock
    text: str


def save_recipe(catalog: Catalog, slug: str, recipe: str) -> Path:
    """Write SLUG/recipe.yaml in the first folder, and never over another."""
    if not catalog.folders:
        raise CrawlError(Cause.BAD_INPUT, NO_FOLDER)
    if taken := catalog.recipes().get(slug):
        raise CrawlError(Cause.BAD_INPUT, f"{slug} is a source already, in {taken.file}.")
    folder = catalog.folders[0] / slug
    draft = folder.with_name(f".{secrets.token_hex(8)}")
    try:
        with _writing(folder):
            _check(recipe, RecipeFile(slug, folder / FILE_NAMES[0]), catalog)
            draft.mkdir(parents=True)
            (draft / FILE_NAMES[0]).write_text(recipe, encoding="utf-8")
            draft.rename(folder)  # fails if a folder with anything in it got there first
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder / FILE_NAMES[0]


def recipe_text(location: RecipeFile) -> str:
    """Return a recipe's own file, with its line ends as they are."""
    try:
        return location.file.read_bytes().decode()
    except (OSError, UnicodeError) as error:
        raise CrawlError(Cause.BAD_RECIPE, f"cannot read {location.file}: {error}") from None


def replace_recipe(
    catalog: Catalog, location: RecipeFile, text: str, *, check: bool = True
) -> None:
    """Give one of the user's recipes a new text, and keep the old one as a version.

    Raises CrawlError, with nothing changed, if `check` is on and the text is no sound recipe.
    """
    folder = _beside(location, _VERSIONS) / location.slug
    if check:
        _check(text, location, catalog)
    if (old := recipe_text(location)) == text:
        return
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        kept = _numbered(folder)
        (folder / f"{max(kept, default=0) + 1}.yaml").write_bytes(old.encode())
        write_atomically(Path(str(location.file)), [text])
        for number in sorted(kept, reverse=True)[VERSIONS_KEPT - 1 :]:
            kept[number].unlink()


def recipe_versions(location: RecipeFile) -> list[RecipeVersion]:
    """Return the texts that `replace_recipe` has replaced, newest first."""
    files = {} if location.shipped else _numbered(_beside(location, _VERSIONS) / location.slug)
    return [
        RecipeVersion(n, datetime.fromtimestamp(x.stat().st_mtime, UTC), x.read_bytes().decode())
        for n, x in sorted(files.items(), reverse=True)
    ]


def set_aside(location: RecipeFile, slug: str) -> Path:
    """Move a recipe, with its folder if it has one, out of the catalog. Return its new place."""
    folder = _beside(location, _REMOVED) / slug
    path = Path(str(location.folder or location.file))
    with _writing(folder):
        holder = folder / str(max(_numbered(folder), default=0) + 1)
        holder.mkdir(parents=True)
        return path.rename(holder / path.name)


def last_set_aside(catalog: Catalog, slug: str) -> Path | None:
    """Return what `set_aside` last moved for a source, unless it has been put back."""
    for folder in catalog.folders:
        holders = sorted(_numbered(folder / _REMOVED / slug).items(), reverse=True)
        if kept := next((path for _, holder in holders for path in holder.iterdir()), None):
            return kept
    return None


def put_back(kept: Path) -> Path:
    """Undo `set_aside`, and return the recipe's place."""
    path = kept.parents[3] / kept.name
    if path.exists():
        raise CrawlError(Cause.BAD_INPUT, f"{path} exists again; the removed one is in {kept}")
    with _writing(path):
        kept.rename(path)
        kept.parent.rmdir()
    return path


def _beside(location: RecipeFile, name: str) -> Path:
    if location.shipped:
        fix = f"save one of your own that says `extends: {location.slug}`"
        raise CrawlError(Cause.BAD_INPUT, f"{location.slug} is a shipped recipe; {fix}")
    return Path(str(location.folder or location.file)).parent / name


def _numbered(folder: Path) -> dict[int, Path]:
    return {int(path.stem): path for path in folder.glob("*") if path.stem.isdecimal()}


def _check(text: str, location: RecipeFile, catalog: Catalog) -> None:
    loaded = load_document(Document.parse(text.encode(), str(location.file)), location, catalog)
    loaded.refuse(selector_problems(loaded))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CrawlError(Cause.BAD_INPUT, f"Cannot write {path}: {error.strerror}.") from None
