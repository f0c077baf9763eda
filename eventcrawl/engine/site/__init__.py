"""A site crawl without the network: its options, what to fetch next, and what a page gives."""
