"""Recipes: their schema, loading, templates, params and secrets, and the plan of a run."""
