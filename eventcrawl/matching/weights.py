"""The weights in weights.toml."""

import tomllib
from importlib.resources import files

_WEIGHTS = tomllib.loads(files("eventcrawl.matching").joinpath("weights.toml").read_text("utf-8"))

VENUE_WEIGHTS: dict[str, float] = _WEIGHTS["venues"]
EVENT_WEIGHTS: dict[str, float] = _WEIGHTS["events"]
