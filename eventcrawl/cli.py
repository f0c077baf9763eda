"""The `eventcrawl` program: `scrapy` with this project's settings, from any folder."""

import os
import sys


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "eventcrawl.settings"
    try:
        from scrapy.cmdline import execute

        execute()
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
