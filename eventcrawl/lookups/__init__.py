"""Geocoders and film databases: build a request, read a reply."""
