"""Running each source when it is due."""
