"""The baseline: Scrapy's CrawlSpider as its manual teaches it, with nothing tuned."""

from fields import EVENT_PAGE
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class StockSpider(CrawlSpider):
    name = "stock"
    rules = [Rule(LinkExtractor(allow="/events/"), callback="parse_event", follow=True)]
    # eventcrawl also logs no line for each page, and opens neither port.
    custom_settings = {
        "LOG_LEVEL": "INFO",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }

    def __init__(self, base, **arguments):
        super().__init__(start_urls=[f"{base}/events/0"], **arguments)

    def parse_event(self, response):
        fields = {name: response.css(query).get() for name, query in EVENT_PAGE.items()}
        yield fields | {"url": response.url}

    parse_start_url = parse_event
