"""Crawls run in processes started in advance, so that none can slow or take down the server."""
