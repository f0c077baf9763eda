"""Connections, schema upgrades and the statements that differ between the two databases."""
