"""A recorded crawl: fixture.json, a file for each response, and expected.jsonl."""

from __future__ import annotations

import json
import mimetypes
import shutil
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.secrets import mask, mask_bytes

INDEX = "fixture.json"


class Asked(BaseModel):
    """What tells one request from another. Secrets are masked, and the base_url is left off."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    method: str = "GET"
    url: str
    sent: Any = None  # the JSON body, the form, or the GraphQL variables
    session: str | None = None
    rendered: bool = False

    @property
    def key(self) -> str:
        parts = [self.method, self.url, self.sent, self.session, self.rendered]
        return json.dumps(parts, sort_keys=True, ensure_ascii=False)


class Exchange(Asked):
    status: int = 200
    content_type: str = ""
    final_url: str | None = None
    file: str


class Fixture(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    note: str = ""
    recipe: str | None = None
    platform: str | None = None  # as which a bare address was read
    now: AwareDatetime
    arguments: dict[str, str | int] = {}
    responses: list[Exchange] = []

    @cached_property
    def by_key(self) -> dict[str, Exchange]:
        return {exchange.key: exchange for exchange in self.responses}


class FixtureFolder:
    """A fixture folder, being replayed or being recorded."""

    def __init__(self, folder: Path, fixture: Fixture, *, replaying: bool = True) -> None:
        self.folder = folder
        self.fixture = fixture
        self.replaying = replaying

    @classmethod
    def open(cls, folder: Path) -> FixtureFolder:
        index = folder / INDEX
        try:
            return cls(folder, Fixture.model_validate_json(index.read_text(encoding="utf-8-sig")))
        except (OSError, UnicodeError):
            problem = "cannot be read; give a folder that `eventcrawl record` wrote"
        except ValidationError as error:
            detail = error.errors()[0]
            problem = f"is not valid: {'.'.join(map(str, detail['loc']))} {detail['msg']}"
        raise CrawlError(Cause.BAD_INPUT, f"{index} {problem}")

    def play(self, asked: Asked) -> tuple[Exchange, bytes]:
        exchange = self.fixture.by_key.get(asked.key)
        if exchange and (file := self.folder / Path(exchange.file).name).is_file():
            return exchange, file.read_bytes()
        raise CrawlError(
            Cause.BAD_INPUT, f"{self.folder} has no response for {asked.key}; record it again"
        )

    def record(self, asked: Asked, name: str, body: bytes, **answer: Any) -> None:
        kind = answer["content_type"].partition(";")[0].strip()
        extension = mimetypes.guess_extension(kind) or ".txt"
        file = f"{len(self.fixture.responses) + 1:03}-{name}{extension}"
        (self.folder / file).write_bytes(mask_bytes(body))
        self.fixture.responses.append(Exchange(**asked.model_dump(), **mask(answer), file=file))

    def save_as(self, folder: Path, expected: list[dict[str, Any]]) -> None:
        """Copy a recording to `folder`, from which only an earlier fixture's files are removed."""
        text = self.fixture.model_dump_json(indent=2, exclude_defaults=True)
        (self.folder / INDEX).write_text(mask(text) + "\n", encoding="utf-8")
        lines = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in expected)
        (self.folder / "expected.jsonl").write_text(lines, encoding="utf-8")
        try:
            if (folder / INDEX).exists():
                for exchange in self.open(folder).fixture.responses:
                    (folder / Path(exchange.file).name).unlink(missing_ok=True)
            folder.mkdir(parents=True, exist_ok=True)
            for file in self.folder.iterdir():
                shutil.copyfile(file, folder / file.name)
        except OSError as error:
            raise CrawlError(Cause.BAD_INPUT, f"cannot write {folder}: {error.strerror}") from None
