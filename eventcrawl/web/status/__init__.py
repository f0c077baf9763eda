"""The status pages, rendered on the server at `/` and under `/site/`, and `/metrics`."""
