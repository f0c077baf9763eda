"""Geocoding and film matching, done after listings are stored."""
