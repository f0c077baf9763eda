"""The walk through a recipe, with no I/O: which request comes next, and what a reply gives."""
