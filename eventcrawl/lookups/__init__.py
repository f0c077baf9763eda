"""Geocoding and film matching, done after listings are stored. `passes.run_pass` runs them."""
