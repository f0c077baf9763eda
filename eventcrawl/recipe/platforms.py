"""`signs.toml`, beside a platform's recipe: how its pages and widgets are recognised."""

from __future__ import annotations

import tomllib
from functools import cache
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.block import Block, Pattern
from eventcrawl.recipe.catalog import Catalog, RecipeFile
from eventcrawl.recipe.problems import problems_of


class Sign(Block):
    """Everything that a sign gives must hold. The named groups of its patterns are its values."""

    address: Pattern | None = None
    page: str | None = None  # CSS that must match
    unless: str | None = None  # CSS that must not
    selector: str | None = None  # the elements in which `text` is sought; else the page's source
    attribute: str | None = None  # of those elements; several are separated by spaces
    text: Pattern | None = None
    decode: Literal["percent", "base64", "json"] | None = None  # how the values are written
    keep: Pattern | None = None  # what each value must match once decoded
    widget: bool = False  # the page embeds the events, and may have others of its own
    params: dict[str, Any] | None = None  # as in `event`; else each value is a param
    feed: str | None = None  # an address to try in the page's place, instead of the recipe
    query: dict[str, str] = {}  # set in `feed`

    @property
    def needs_page(self) -> bool:
        return bool(self.page or self.unless or self.selector or self.text)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not (self.address or self.page or self.text):
            raise ValueError("give address, page or text, or every page has this sign")
        if bool(self.selector) != bool(self.attribute) or (self.selector and not self.text):
            raise ValueError("selector, attribute and text go together")
        return self


class Platform(Block):
    slug: str  # the folder's name, which `extends` takes
    file: str
    name: str
    key: str | None = None  # how to get the recipe's secrets
    note: str | None = None  # what its recipe cannot read; a comment in a proposed recipe
    named_by: str | None = None  # the param after which a source is named
    one_event: str | None = None  # CSS that marks a single event's page
    signs: list[Sign] = Field([], alias="sign")


def known_platforms(catalog: Catalog) -> list[Platform]:
    """Return the platforms that have signs. Raise CrawlError for a file that is not valid."""
    places = sorted(catalog.platforms().items())
    found = (_shipped().get(slug) if at.shipped else _read(at) for slug, at in places)
    return [platform for platform in found if platform]


def _read(location: RecipeFile) -> Platform | None:
    if location.folder is None or not (file := location.folder / "signs.toml").is_file():
        return None
    try:
        written = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        return Platform.model_validate(written | {"slug": location.slug, "file": str(file)})
    except ValidationError as error:
        first = problems_of(error, Platform)[0]
        problem = f"{'.'.join(map(str, first.path))}: {first.message}"
    except (OSError, ValueError) as error:
        problem = str(error)
    raise CrawlError(Cause.BAD_RECIPE, f"{file}: {problem}")


@cache
def _shipped() -> dict[str, Platform | None]:
    return {slug: _read(at) for slug, at in Catalog().platforms().items()}
