"""Rendering: the download handler, actions and scraper.py. The only Playwright."""
