"""Unattended running: the schedule, its nodes, and the health of sources."""
