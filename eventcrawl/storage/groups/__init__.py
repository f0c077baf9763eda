"""Deriving venues and events from listings and decisions."""
