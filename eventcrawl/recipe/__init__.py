"""Recipes: schema, loading, placeholders, params and secrets."""
