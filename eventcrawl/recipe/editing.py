"""Changing a recipe's text while keeping its comments, its layout and what it inherits."""

from __future__ import annotations

import io
from collections.abc import Callable
from difflib import unified_diff
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.block import spell_key
from eventcrawl.recipe.loading import Loaded

_BOM = "\ufeff"
_INLINE_FROM = 5  # the depth of a field's options


def edited(text: str, loaded: Loaded, wanted: dict[str, Any]) -> str:
    """Return the text of `loaded`'s own file, changed so that it loads as `wanted`."""
    parents = [each.data for each in loaded.documents[1:]]
    return _rewritten(text, lambda tree: _change(tree, loaded.data, wanted, parents, 1))


def with_keys(text: str, values: dict[str, Any]) -> str:
    """Return a recipe's text with these top-level keys set. None takes a key out.

    A text is always one YAML string. A new key goes above the endpoints.
    """

    def change(tree: CommentedMap) -> None:
        for key, value in values.items():
            written = next((each for each in tree if spell_key(each) == key), key)
            if value is None:
                tree.pop(written, None)
            elif written in tree or "endpoints" not in tree:
                tree[written] = value
            else:
                tree.insert(list(tree).index("endpoints"), key, value)

    return _rewritten(text, change)


def _rewritten(text: str, change: Callable[[CommentedMap], None]) -> str:
    """Apply `change`, keeping comments, quotes, indentation and line ends."""
    yaml, written = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 1000
    lines = [line for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    depths = {len(line) - len(line.lstrip(" ")) for line in lines}
    step = min(depths - {0}, default=2)
    yaml.indent(mapping=step, sequence=step + 2, offset=step)
    try:
        tree = yaml.load(text.removeprefix(_BOM).replace("\r\n", "\n"))
        change(tree)
        yaml.dump(tree, written)
    except YAMLError as error:
        raise CrawlError(Cause.BAD_RECIPE, str(error)) from None
    result = _BOM * text.startswith(_BOM) + written.getvalue()
    return result.replace("\n", "\r\n") if "\r\n" in text else result


def diff_of(before: str, after: str, name: str) -> str:
    lines = unified_diff(_lines(before), _lines(after), name, name)
    unended = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unended for line in lines)


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="\n").readlines()


def _change(
    node: CommentedMap, old: dict[str, Any], new: dict[str, Any], parents: list[Any], depth: int
) -> None:
    for key in [key for key in old if key not in new]:
        if any(key in parent for parent in parents):
            node[key] = None  # which removes what is inherited
        else:
            node.pop(key, None)
    for key, value in new.items():
        if value == old.get(key):
            continue
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            above = [each[key] for each in parents if isinstance(each.get(key), dict)]
            _change(node.setdefault(key, CommentedMap()), old[key], value, above, depth + 1)
        else:
            node[key] = CommentedMap(value) if isinstance(value, dict) else value
            if isinstance(value, dict) and depth >= _INLINE_FROM:
                node[key].fa.set_flow_style()
