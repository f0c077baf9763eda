"""HTTP's Retry-After header."""

from __future__ import annotations

import re
import time
from email.utils import mktime_tz, parsedate_tz

_SECONDS = re.compile(r"[0-9]+(?:\.[0-9]*)?")
_LONGEST = 1e9  # seconds; small enough for a timedelta


def parse_retry_after(header: str | bytes | None) -> float | None:
    """Return the seconds to wait, from a number or an HTTP date; None if it is neither.

    A date that has passed gives 0.
    """
    text = (header.decode("latin-1") if isinstance(header, bytes) else header or "").strip()
    if _SECONDS.fullmatch(text):
        return min(float(text), _LONGEST)
    date = parsedate_tz(text)
    if date is None or not 1970 <= date[0] <= 9999:
        return None
    return max(0.0, min(mktime_tz(date) - int(time.time()), _LONGEST))
