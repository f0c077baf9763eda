"""The data that every layer shares. No I/O."""
