"""The templates, styles, script and words, each of which an operator's own folder may replace."""

from __future__ import annotations

import tomllib
import traceback
from collections.abc import Mapping
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PackageLoader,
    PrefixLoader,
    StrictUndefined,
)

from eventcrawl.curation.appearance import Appearance, Palette
from eventcrawl.exporters.public import cut
from eventcrawl.exporters.website.language import check_words
from eventcrawl.model.failures import Cause, CrawlError

_PACKAGE = "eventcrawl.exporters.website"


class _Environment(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """A key comes before a method, so that `words.clear` is a word."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


class Theme:
    """Raises CrawlError, with the file and line, for a fault in one of the operator's files."""

    def __init__(self, appearance: Appearance) -> None:
        self._folder = appearance.templates
        light, dark = _declarations(appearance.colours), _declarations(appearance.dark_colours)
        styles = (
            self._static("site.css"),
            light and f":root {{ {light.replace('--', '--light-')} }}\n",
            dark and f":root {{ {dark.replace('--', '--dark-')} }}\n",
            self._own("custom.css") or "",
        )
        self.assets = {
            "assets/site.css": "".join(styles),
            "assets/site.js": self._static("site.js"),
            "assets/icon.svg": self._static("icon.svg"),
        }
        shipped = PackageLoader(_PACKAGE)
        loaders: list[BaseLoader] = [shipped, PrefixLoader({"shipped": shipped})]
        if self._folder:
            loaders.insert(0, FileSystemLoader(self._folder, encoding="utf-8-sig"))
        self._environment = _Environment(
            loader=ChoiceLoader(loaders),
            autoescape=True,
            undefined=StrictUndefined,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters["cut"] = cut
        self.share(assets={name: versioned(name, text) for name, text in self.assets.items()})

    def share(self, **values: Any) -> None:
        """Give values to every template. Call it before the first `render`."""
        self._environment.globals.update(values)

    def words(self) -> dict[str, Any]:
        """Return the operator's own words."""
        file = f"{self._folder}/words.toml"
        try:
            words = tomllib.loads(self._own("words.toml") or "")
        except tomllib.TOMLDecodeError as error:
            raise CrawlError(Cause.BAD_INPUT, f"{file}: {error}") from None
        check_words(words, file)
        return words

    def render(self, template: str, values: Mapping[str, Any]) -> str:
        try:
            return self._environment.get_template(template).render(values)
        except Exception as error:
            if self._folder is None:
                raise
            frames = traceback.extract_tb(error.__traceback__)
            own = [each for each in frames if Path(each.filename).is_relative_to(self._folder)]
            place = f"{own[-1].filename}:{own[-1].lineno}" if own else f"{self._folder}/{template}"
            raise CrawlError(Cause.BAD_INPUT, f"{place}: {error}") from None

    def _static(self, name: str) -> str:
        own = self._own(name)
        return (files(_PACKAGE) / "static" / name).read_text("utf-8") if own is None else own

    def _own(self, name: str) -> str | None:
        if self._folder is None or not (path := self._folder / name).is_file():
            return None
        try:
            return path.read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise CrawlError(Cause.BAD_INPUT, f"cannot read {path} as UTF-8: {error}") from None


def versioned(name: str, text: str) -> str:
    """Return an address that changes with the text, so that no browser keeps an old copy."""
    return f"{name}?v={blake2b(text.encode(), digest_size=4).hexdigest()}"


def _declarations(palette: Palette) -> str:
    colours = palette.model_dump(exclude_none=True)
    return " ".join(f"--{name.replace('_', '-')}: {value};" for name, value in colours.items())
