"""Waiting for a condition rather than for seconds."""

import time


def wait_until(condition, seconds=120):
    """Return the condition's first true value."""
    give_up_at = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up_at, f"still false after {seconds} s"
        time.sleep(0.05)
    return value
