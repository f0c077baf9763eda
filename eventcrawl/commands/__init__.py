"""One module for each subcommand. Scrapy imports them all at each start, so they import lazily."""
