"""The `eventcrawl` program: `scrapy` with this project's settings, from any folder."""

import os


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "eventcrawl.settings"
    from scrapy.cmdline import execute

    execute()
