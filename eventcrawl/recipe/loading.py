"""Loading a recipe: reading its file, merging in its parents, and checking it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Any

from pydantic import ValidationError

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.block import spell_key
from eventcrawl.recipe.catalog import Catalog, RecipeFile
from eventcrawl.recipe.document import Document, RecipeProblem, describe_problems, suggestion
from eventcrawl.recipe.problems import problems_of, reference_problems
from eventcrawl.recipe.schema import Recipe
from eventcrawl.recipe.scraper import Method, load_methods

MAX_PARENTS = 3
# These are never inherited.
_OWN_KEYS = (
    "slug",
    "name",
    "description",
    "also_at",
    "offers",
    "enabled",
    "schedule",
    "subscription",
)


class RecipeError(CrawlError):
    """A recipe that cannot run. `lines` has each problem as `file:line: key: fix`."""

    def __init__(self, lines: list[str]) -> None:
        more = f" (and {len(lines) - 1} more; see `eventcrawl lint`)" if lines[1:] else ""
        super().__init__(Cause.BAD_RECIPE, lines[0] + more)
        self.lines = lines


@dataclass(frozen=True)
class Loaded:
    """A checked recipe, with the files and the scraper.py that it came from."""

    recipe: Recipe
    data: dict[str, Any]  # as written, with its parents merged in
    documents: list[Document]  # the recipe's own first
    methods: dict[str, Method] = field(default_factory=dict)  # scraper.py, by endpoint
    code: str = ""
    is_address: bool = False  # it stands for a bare address

    @cached_property
    def fingerprint(self) -> str:
        # Rules and tags act on what is stored, so they make no page stale.
        reading = {key: value for key, value in self.data.items() if key not in ("rules", "tags")}
        written = json.dumps([reading, self.code], sort_keys=True)
        return blake2b(written.encode(), digest_size=8).hexdigest()

    def refuse(self, problems: Iterable[RecipeProblem]) -> None:
        _refuse(problems, self.documents)

    def describe(self, problems: Iterable[RecipeProblem]) -> list[str]:
        return describe_problems(problems, self.documents)


def load_recipe(location: RecipeFile, catalog: Catalog) -> Loaded:
    """Return the checked recipe, or raise CrawlError that names the file, the line and the fix."""
    return load_document(Document.read(location.file), location, catalog)


def merge_parents(
    document: Document, location: RecipeFile, catalog: Catalog
) -> tuple[dict[str, Any], list[Document], list[RecipeFile]]:
    """Return a recipe's data, unchecked, and the files that gave it, its own first."""
    documents, locations = [document], [location]
    while (name := _top(documents[-1]).get("extends")) is not None:
        parents = catalog.parents_for(locations[-1])
        if (parent := parents.get(str(name).lower())) is None or len(documents) > MAX_PARENTS:
            fix = "the parents form a loop" if parent else suggestion(name, parents)
            raise _error(
                [RecipeProblem(("extends",), f"cannot extend {name!r}; {fix}")], documents[-1:]
            )
        documents.append(Document.read(parent.file))
        locations.append(parent)

    data: dict[str, Any] = {}
    for source in reversed(documents):
        inherited = {key: value for key, value in data.items() if key not in _OWN_KEYS}
        data = _merge(inherited, _top(source))
    return data, documents, locations


def load_document(document: Document, location: RecipeFile, catalog: Catalog) -> Loaded:
    data, documents, locations = merge_parents(document, location, catalog)
    data.setdefault(
        "slug",
        re.sub(
            r"[^a-z0-9_-]+", "_", location.slug if location.slug.isascii() else fold(location.slug)
        ).strip("_-"),
    )
    data.setdefault("name", data["slug"])
    recipe = _validate(data, documents)

    scripts = (at.folder / "scraper.py" for at in locations if at.folder)
    script = next((file for file in scripts if file.is_file()), None)
    code = script.read_bytes().decode("utf-8-sig", errors="replace") if script else ""
    methods = load_methods(code, str(script), list(recipe.endpoints)) if script else {}
    _refuse(reference_problems(recipe, methods), documents)
    return Loaded(recipe, data, documents, methods, code)


def load_data(data: dict[str, Any], name: str) -> Loaded:
    """Check a recipe that was built in memory; `name` stands for its file in messages."""
    documents = [Document(name, data)]
    loaded = Loaded(_validate(data, documents), data, documents)
    loaded.refuse(reference_problems(loaded.recipe))
    return loaded


def _top(document: Document) -> dict[str, Any]:
    return {spell_key(key): value for key, value in document.data.items()}


def _merge(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key, anything else replaces, and null removes what is inherited."""
    merged = dict(parent)
    for key, value in child.items():
        if isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = _merge(merged[key], value)
        elif value is None and key in merged:
            del merged[key]
        else:
            merged[key] = value
    return merged


def _validate(data: dict[str, Any], documents: list[Document]) -> Recipe:
    try:
        return Recipe.model_validate(
            {key: value for key, value in data.items() if value is not None}
        )
    except ValidationError as error:
        raise _error(problems_of(error, Recipe), documents) from None


def _refuse(problems: Iterable[RecipeProblem], documents: list[Document]) -> None:
    if found := list(problems):
        raise _error(found, documents)


def _error(problems: list[RecipeProblem], documents: list[Document]) -> RecipeError:
    return RecipeError(describe_problems(problems, documents))
