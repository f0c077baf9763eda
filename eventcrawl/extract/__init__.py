"""Pure functions from a response to items, listings or markdown."""
