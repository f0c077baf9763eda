"""A rule, and the rules and tags of one recipe."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from eventcrawl.curation.filter_values import Tags, read_category
from eventcrawl.curation.filters import Filter, Line
from eventcrawl.recipe.block import Block, spell_keys


def _asks_something(condition: Filter | None) -> Filter:
    if condition is None or condition.is_empty:
        raise ValueError("it is empty; give a filter such as {title: closed}, or remove the key")
    return condition


Condition = Annotated[Filter | None, AfterValidator(_asks_something)]


class Rule(Block):
    """What to do to the events that match `when` and not `unless`."""

    name: str = ""
    when: Condition = None
    unless: Condition = None
    drop: bool = False
    tag: Tags = ()
    category: Annotated[str | None, BeforeValidator(read_category)] = None

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        if isinstance(given, dict) and "tag" not in (given := spell_keys(given)):
            return {"tag" if key == "tags" else key: value for key, value in given.items()}
        return given

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.tag or self.category or "drop" in self.model_fields_set):
            raise ValueError("it does nothing; add `drop: true`, `tag` or `category`")
        if self.drop and not (self.when or self.unless):
            raise ValueError("it would drop every event; add `when` or `unless`")
        return self

    def catches(self, line: Line) -> bool:
        if self.when and not self.when.matches(line):
            return False
        return not (self.unless and self.unless.matches(line))

    def label(self, position: int) -> str:
        return f"rule {position + 1}" + (f", {self.name}" if self.name else "")

    @property
    def in_words(self) -> str:
        conditions = {"when": self.when, "unless": self.unless}.items()
        return " ".join([self.effect, *(f"{key} {x.in_words}" for key, x in conditions if x)])

    @property
    def effect(self) -> str:
        """Such as "drop" or "tag family, category film"."""
        effects = ["drop"] if self.drop else []
        effects += [f"tag {tag}" for tag in self.tag]
        effects += [f"category {self.category}"] if self.category else []
        return ", ".join(effects) or "nothing"


class SourceRules(Block):
    """A recipe's own keys, which act on the events that its source lists."""

    tags: Tags = ()
    rules: tuple[Rule, ...] = ()
