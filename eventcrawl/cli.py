"""The `eventcrawl` program: `scrapy` with this project's settings, from any folder."""

import gc
import os
import sys

from eventcrawl.console.pipes import exit_on_closed_pipe


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "eventcrawl.settings"
    gc.set_threshold(50_000)  # importing makes objects that live for ever, and no garbage
    try:
        from scrapy.cmdline import execute

        with exit_on_closed_pipe():  # also for help, and for Scrapy's own commands
            execute()
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
