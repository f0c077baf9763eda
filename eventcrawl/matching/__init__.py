"""Pure functions that score pairs, form groups and choose fields."""
