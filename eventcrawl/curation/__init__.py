"""Pure functions that say what an event is, where its sources do not."""

from eventcrawl.curation.gaps import DESCRIBED, GUESSED, fill_gaps

__all__ = ["DESCRIBED", "GUESSED", "fill_gaps"]
