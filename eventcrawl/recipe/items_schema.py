"""The `items` block: what is on the page."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from eventcrawl.parsing.transforms import Transform
from eventcrawl.recipe.block import AnyCase, Block, Pattern

FieldContext = Literal[
    "self", "parent", "next_sibling", "previous_sibling", "following", "heading", "column", "page"
]


class ItemField(Block):
    selector: str = Field("", description='CSS, or JMESPath for JSON. "" is the row itself.')
    attribute: str = Field("text", description="`text`, `html`, or an attribute's name.")
    context: Annotated[FieldContext, AnyCase] = Field("self", description="Where to look.")
    without: str | None = Field(None, description="Leave out the text of these descendants.")
    line: int | None = Field(None, ge=1, description="Keep only this line of the text.")
    regex: Pattern | None = Field(None, description="Keep the first group, or the whole match.")
    transform: Annotated[Transform | None, AnyCase] = "strip"
    all: bool = Field(False, description="A list of every match.")
    optional: bool = Field(False, description="Null when nothing matches.")


def _from_selector(given: Any) -> Any:
    return {"selector": given} if isinstance(given, str) else given


Fields = dict[
    str,
    Annotated[ItemField, BeforeValidator(_from_selector, json_schema_input_type=str | ItemField)],
]


class Rows(Block):
    container: str = Field("", description="One match per row. Without it the page is one row.")
    split: Pattern | None = Field(None, description="A row for each match in a container's text.")
    fields: Fields = Field({}, description="For JSON, leave out to keep whole rows.")
    where: dict[str, str] = Field({}, description="Keep the rows whose fields have these values.")


class Join(Rows):
    """Other rows of the same response; each item takes the first that fits `where`."""

    optional: bool = False


class Items(Rows):
    unless: dict[str, Pattern] = Field({}, description="Drop the rows where a field matches.")
    join: dict[str, Join] = {}
    empty: str | None = Field(None, description="Words by which the page says it has no rows.")
