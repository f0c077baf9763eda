"""Put a proposed recipe into the user's recipe folder."""

from __future__ import annotations

import io
import secrets
import shutil
from pathlib import Path

from ruamel.yaml import YAML

from eventcrawl.engine.checks import load_checked
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.catalog import FILE_NAMES, Catalog, RecipeFile


def obstacle(catalog: Catalog, slug: str) -> str | None:
    """Say why a recipe cannot be saved, if it cannot."""
    if not catalog.folders:
        return (
            "There is no folder to save recipes in. Set EVENTCRAWL_RECIPES to one, for this server"
            " and for the schedule, and start them again."
        )
    taken = catalog.recipes().get(slug)
    return f"This address is a source already, in {taken.file}." if taken else None


def named(recipe: str, name: str) -> str:
    """Return the recipe with another display name, which stays one YAML string whatever it is."""
    yaml, text = YAML(), io.StringIO()
    yaml.width = 1000
    yaml.preserve_quotes = True
    data = yaml.load(recipe)
    data["name"] = name
    yaml.dump(data, text)
    return text.getvalue()


def save_recipe(catalog: Catalog, slug: str, recipe: str) -> Path:
    """Write SLUG/recipe.yaml in the first folder, whole or not at all, and never over another."""
    if message := obstacle(catalog, slug):
        raise CrawlError(Cause.BAD_INPUT, message)
    folder = catalog.folders[0] / slug
    draft = folder.with_name(f".{secrets.token_hex(8)}")  # the catalog skips dotted names
    try:
        draft.mkdir(parents=True)
        file = draft / FILE_NAMES[0]
        file.write_text(recipe, encoding="utf-8")
        load_checked(RecipeFile(slug, file), catalog)
        draft.rename(folder)  # fails if a folder with anything in it got there first
    except OSError as error:
        raise CrawlError(Cause.BAD_INPUT, f"Cannot write {folder}: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder / FILE_NAMES[0]
