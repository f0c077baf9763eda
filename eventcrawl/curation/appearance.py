"""The calendar file's `site`: how the published website looks, and how much it shows."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from eventcrawl.curation.filter_values import setting_of
from eventcrawl.parsing.links import web_url
from eventcrawl.recipe.block import AnyCase, Block


def _colour(given: Any) -> str:
    text = str(given).strip().lower()
    if given is None:
        raise ValueError('put the colour in quotes, as "#0b6b5d"; a bare # begins a comment')
    if isinstance(given, str) and re.fullmatch(r"#(?:[0-9a-f]{3}){1,2}|[a-z]{3,20}", text):
        return text
    raise ValueError(f'{text!r} is not a colour such as "#0b6b5d" or teal')


def _folder(path: Path, info: ValidationInfo) -> Path:
    folder = setting_of(info).path_of(path.expanduser())
    if not folder.is_dir():
        raise ValueError(f"there is no folder {folder}")
    return folder


def _contact(text: str) -> str:
    if re.fullmatch(r"[\w.+-]+@[\w.-]+", address := text.strip().removeprefix("mailto:")):
        return f"mailto:{address}"
    if (url := web_url(text)) is None:
        raise ValueError(f"{text!r} is neither a mail address nor like https://example.org/contact")
    return url


Colour = Annotated[str | None, BeforeValidator(_colour)]


class Palette(Block):
    accent: Colour = None
    on_accent: Colour = None
    page: Colour = None
    card: Colour = None
    text: Colour = None
    muted: Colour = None
    line: Colour = None


class Appearance(Block):
    description: str = ""
    contact: Annotated[str, AfterValidator(_contact)] | None = None
    excerpt: int = Field(300, ge=0, le=100_000)
    images: bool = False
    maps: Annotated[Literal["openstreetmap", "google"], AnyCase] = "openstreetmap"
    colours: Palette = Field(default_factory=Palette)
    dark_colours: Palette = Field(default_factory=Palette)
    templates: Annotated[Path, AfterValidator(_folder)] | None = None
