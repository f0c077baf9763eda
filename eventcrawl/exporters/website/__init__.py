"""The public calendar as a static website."""
