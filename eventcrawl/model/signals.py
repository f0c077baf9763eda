"""Scrapy signals of this project."""

stopping = object()
"""The crawl has been told to stop: whatever waits or downloads should give up now."""

host_deferred = object()
"""A host asked to be left alone. Arguments: `host`, `seconds`."""

host_closed = object()
"""A host asked to be left alone for longer than a crawl waits. Arguments: `host`, `until`."""

host_slowed = object()
"""A host's robots.txt sets a Crawl-delay. Arguments: `host`, `seconds`."""

entry_accepted = object()
"""A listing passed every pipeline. Argument: `entry`."""
