"""The schema of an endpoint: its request, its paging, and the `items` that its replies hold."""

from __future__ import annotations

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    field_validator,
    model_validator,
)

from eventcrawl.parsing.transforms import Transform
from eventcrawl.recipe.block import AnyCase, Block, Duration, Pattern, spell_keys
from eventcrawl.recipe.templates import check_replacement, placeholders_in

FieldContext = Literal[
    "self", "parent", "next_sibling", "previous_sibling", "following", "heading", "column", "page"
]

Format = Annotated[Literal["html", "json", "auto"] | None, AnyCase]
Scalar = str | int | float | bool

_ACTION_NEEDS = {
    "wait": ("selector",),
    "click": ("selector",),
    "scroll": ("amount",),
    "type": ("selector", "text"),
    "sleep": ("ms",),
    "evaluate": ("script",),
}


class ItemField(Block):
    selector: str = Field("", description='CSS, or JMESPath for JSON. "" is the row itself.')
    attribute: str = Field("text", description="`text`, `html`, or an attribute's name.")
    context: Annotated[FieldContext, AnyCase] = Field("self", description="Where to look.")
    without: str | None = Field(None, description="Leave out the text of these descendants.")
    line: int | None = Field(None, ge=1, description="Keep only this line of the text.")
    regex: Pattern | None = Field(None, description="Keep the first group, or the whole match.")
    replace: str | None = Field(None, description="Put this in place of each match of `regex`.")
    transform: Annotated[Transform | None, AnyCase] = "strip"
    all: bool = Field(False, description="A list of every match.")
    optional: bool = Field(False, description="Null when nothing matches.")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.replace is not None:
            check_replacement(self.regex, self.replace)
        return self


def _from_selector(given: Any) -> Any:
    return {"selector": given} if isinstance(given, str) else given


Fields = dict[
    str,
    Annotated[ItemField, BeforeValidator(_from_selector, json_schema_input_type=str | ItemField)],
]


class Rows(Block):
    container: str = Field("", description="One match per row. Without it the page is one row.")
    nested: str | None = Field(None, description="JSON: a row for each member of this inner list.")
    split: Pattern | None = Field(None, description="A row for each match in a container's text.")
    fields: Fields = Field({}, description="For JSON, leave out to keep whole rows.")
    where: dict[str, str] = Field({}, description="Keep the rows whose fields have these values.")


class Join(Rows):
    """Other rows, of the same response or of `url`; each item takes the first to fit `where`."""

    optional: bool = False
    url: str | None = Field(None, description="Where the rows are, if not in the same response.")
    format: Format = Field(None, description="Of `url`. Default: the endpoint's.")
    freshness: Duration | None = Field(None, description="How long what `url` gave is trusted.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.url is None and (self.format or self.freshness):
            raise ValueError("format and freshness describe a url; add one, or remove them")
        if self.format == "auto" and (self.container or self.fields):
            raise ValueError("`format: auto` uses no selectors; remove it, or remove them")
        return self


class Items(Rows):
    unless: dict[str, Pattern] = Field({}, description="Drop the rows where a field matches.")
    join: dict[str, Join] = {}
    empty: str | None = Field(None, description="Words by which the page says it has no rows.")


class Action(Block):
    type: Annotated[Literal["wait", "click", "scroll", "type", "sleep", "evaluate"], AnyCase]
    selector: str | None = None
    timeout: NonNegativeInt | None = Field(None, description="Milliseconds.")
    direction: Annotated[Literal["down", "up"], AnyCase] = "down"
    amount: NonNegativeInt | Literal["bottom"] | None = None
    text: str | None = None
    ms: NonNegativeInt | None = None
    script: str | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if lacking := [key for key in _ACTION_NEEDS[self.type] if getattr(self, key) in (None, "")]:
            raise ValueError(f"a {self.type} action needs {' and '.join(lacking)}")
        return self


class Pagination(Block):
    type: Annotated[Literal["page_param", "offset_param", "next_link", "cursor"], AnyCase] = (
        "page_param"
    )
    param: str | None = Field(None, description="A note only: put {page} where the number goes.")
    start: NonNegativeInt = 1
    step: PositiveInt = 1
    selector: str | None = Field(None, description="Finds the next link, or the next {cursor}.")
    more: str | None = Field(None, description="Finds whether there is a next page.")
    total: str | None = Field(None, description="Finds the number of rows on all pages.")
    limit: PositiveInt | None = Field(None, description="Split the days if `total` is over this.")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.type in ("next_link", "cursor") and not self.selector:
            raise ValueError(f"{self.type} pagination needs a selector")
        if self.limit and not self.total:
            raise ValueError("limit needs total, to know when the limit is passed")
        return self


class Param(Block):
    description: str = ""
    default: Scalar | None = None
    required: bool = False
    type: Annotated[Literal["string", "integer", "number", "boolean"] | None, AnyCase] = None
    choices: dict[str, dict[str, Scalar]] | list[Scalar] | None = Field(
        None, description="The allowed values; as a mapping, each sets further values."
    )
    enum: list[Scalar] | None = None
    example: Scalar | None = None
    minimum: float | None = None
    maximum: float | None = None
    min_length: NonNegativeInt | None = None
    max_length: NonNegativeInt | None = None
    pattern: Pattern | None = None


def _from_default(given: Any) -> Any:
    return given if isinstance(given, dict) else {"default": given}


Params = dict[
    str,
    Annotated[Param, BeforeValidator(_from_default, json_schema_input_type=Scalar | Param | None)],
]


class GraphQL(Block):
    query: str = Field(description="Sent as written; placeholders go in `variables`.")
    variables: dict[str, Any] = {}
    operation_name: str | None = None


class Endpoint(Block):
    url: str = Field("/", description="Absolute, or relative to `base_url`.")
    query: dict[str, Scalar] = Field({}, description="Added to the address, unless it is missing.")
    description: str | None = None
    tool_name: str | None = None
    requires_query: bool = False
    params: Params = {}
    for_each: dict[str, str | list[Scalar]] = Field(
        {}, description="A name, and an endpoint, `days`, `months` or a list of values."
    )
    session: bool = Field(False, description="Give each request, and its children, own cookies.")
    headers: dict[str, str] = {}
    json_body: dict[str, Any] | list[Any] | None = Field(None, alias="json")
    form: dict[str, str] | None = None
    graphql: GraphQL | None = None
    format: Format = None
    render: bool | None = None
    actions: list[Action] = []
    items: Items | None = None
    pagination: Pagination | None = None
    follow: Pattern | None = Field(None, description="Also read this site's links that match.")
    own_pages: bool = Field(False, description="Take each listing's place from its own page.")
    event: dict[str, Any] | None = Field(None, description="What a row means.")

    @field_validator("event")
    @classmethod
    def _spell_event(cls, event: dict[str, Any] | None) -> dict[str, Any] | None:
        if event is None:
            return None
        return {
            key: spell_keys(rule)
            if key in ("venue_data", "movie") and isinstance(rule, dict)
            else rule
            for key, rule in spell_keys(event).items()
        }

    @property
    def is_json(self) -> bool:
        sends_json = self.graphql is not None or self.json_body is not None
        return self.format == "json" or (self.format is None and sends_json)

    @property
    def is_post(self) -> bool:
        return any(body is not None for body in (self.json_body, self.form, self.graphql))

    @property
    def templates(self) -> list[Any]:
        """Everything in the request that may hold placeholders."""
        variables = self.graphql and self.graphql.variables
        return [self.url, self.headers, self.json_body, self.form, variables, self.query]

    @cached_property
    def fetched_joins(self) -> dict[str, Join]:
        joins = self.items.join if self.items else {}
        return {name: join for name, join in joins.items() if join.url}

    def format_of(self, rows: Rows) -> str:
        own = rows.format if isinstance(rows, Join) else None
        return own or ("json" if self.is_json else "html")

    @cached_property
    def request_names(self) -> frozenset[str]:
        """The names that the request's placeholders begin with."""
        return frozenset(placeholder.path[0] for placeholder in placeholders_in(self.templates))

    @property
    def is_numbered(self) -> bool:
        """Whether the request itself says which page it wants."""
        return not self.request_names.isdisjoint(("page", "page_zero"))

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(body is not None for body in (self.json_body, self.form, self.graphql)) > 1:
            raise ValueError("give one of json, form and graphql")
        if self.actions and self.render is False:
            raise ValueError("actions run in the browser; remove `render: false`")
        if self.format == "auto" and self.items:
            raise ValueError("`format: auto` uses no selectors; remove it, or remove items")
        if self.own_pages and (self.items or self.is_json):
            raise ValueError("own_pages goes with `format: auto`; with items, join a url")
        blocks = [self.items, *self.items.join.values()] if self.items else []
        if any(rows.nested and self.format_of(rows) != "json" for rows in blocks):
            raise ValueError("nested is for JSON; in HTML, make the inner element the container")
        return self
