"""Rendering pages in Chromium. No other folder imports Playwright."""
