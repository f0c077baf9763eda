"""The HTTP API and the status pages."""
