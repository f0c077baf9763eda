"""The HTTP API and the status site."""
