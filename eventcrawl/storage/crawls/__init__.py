"""Runs, the API's jobs, and what running crawls share."""
