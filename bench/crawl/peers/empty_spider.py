"""What Scrapy costs before it does anything."""

from scrapy import Spider


class EmptySpider(Spider):
    name = "empty"
    custom_settings = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
