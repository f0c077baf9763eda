"""The `eventcrawl` program: `scrapy` with this project's settings, from any folder."""

import os
import sys

from eventcrawl.console.pipes import exit_on_closed_pipe


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "eventcrawl.settings"
    try:
        from scrapy.cmdline import execute

        with exit_on_closed_pipe():  # also for help, and for Scrapy's own commands
            execute()
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
