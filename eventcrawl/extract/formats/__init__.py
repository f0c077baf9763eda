"""One reader per format. Each has `read(page, context)`, which returns drafts for `unify`."""

from typing import Any

Draft = dict[str, Any]

REFUSED = "refused"
"""The key under which a draft holds (reason, detail) when its reader could not read the row."""
