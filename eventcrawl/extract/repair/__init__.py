"""Correcting and completing a page's structured data by what the page shows."""
