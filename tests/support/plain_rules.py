"""The plain reader's vetoes and weights, for tests and scripts that change them for a while."""

import pkgutil
from contextlib import contextmanager
from importlib import import_module

from eventcrawl.extract import plain
from eventcrawl.extract.plain.selectors import class_names
from eventcrawl.extract.plain.weights import TABLES


def veto_lists():
    """Map the name of each veto to the list that holds it."""
    modules = (f"{plain.__name__}.{found.name}" for found in pkgutil.iter_modules(plain.__path__))
    named = (pair for module in modules for pair in vars(import_module(module)).items())
    return {veto: vetoes for name, vetoes in named if name.endswith("_VETOES") for veto in vetoes}


@contextmanager
def scaled_weights(factors):
    """Multiply weights by factors, each keyed by a table's name and a weight's."""
    saved = {(table, name): TABLES[table][name] for table, name in factors}

    def assign(values):
        for (table, name), value in values.items():
            TABLES[table][name] = value
        class_names.cache_clear()

    assign({key: saved[key] * factor for key, factor in factors.items()})
    try:
        yield
    finally:
        assign(saved)
