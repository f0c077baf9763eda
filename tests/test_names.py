import ast
from collections import defaultdict
from pathlib import Path

import eventcrawl

PACKAGE = Path(eventcrawl.__file__).parent


def test_no_public_class_name_is_defined_twice():
    """Scrapy requires the name `Command`, and the client's names mirror the server's."""
    homes = defaultdict(list)
    for file in sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "client.py"}):
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(file.relative_to(PACKAGE)))
    del homes["Command"]
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
