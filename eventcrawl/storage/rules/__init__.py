"""The rules in force: storing them, following their files, and applying them to events."""
