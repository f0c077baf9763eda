"""The base class and the value types of a recipe's blocks."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import timedelta
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    WithJsonSchema,
    model_validator,
)

from eventcrawl.parsing.durations import parse_duration


class Block(BaseModel):
    """A block of a recipe. Unknown keys are refused; `Rate-Limit` is read as `rate_limit`."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=False,
    )

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, given: Any) -> Any:
        return spell_keys(given) if isinstance(given, dict) else given

    def written(self, keys: Iterable[str]) -> dict[str, Any]:
        """Return those of the keys that were given a value, as plain data."""
        given = self.model_dump(mode="json", include=set(keys), exclude_unset=True)
        return {key: value for key, value in given.items() if value not in (None, [])}


def spell_key(key: object) -> str:
    return re.sub(r"[ -]", "_", str(key).strip().lower())


def spell_keys(given: dict[Any, Any]) -> dict[str, Any]:
    spelled = {spell_key(key): value for key, value in given.items()}
    if len(spelled) < len(given):
        raise ValueError("one key is given twice, in two spellings; remove one")
    return spelled


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    return pattern


AnyCase = BeforeValidator(lambda word: spell_key(word) if isinstance(word, str) else word)
Pattern = Annotated[str, AfterValidator(_compiles)]
Duration = Annotated[
    timedelta,
    BeforeValidator(parse_duration),
    WithJsonSchema({"type": "string", "examples": ["2s", "10m", "48h"]}),
]
