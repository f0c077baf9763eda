"""People's decisions: making, undoing and exchanging them, and what waits for one."""
