"""The site crawl's options, and its record of each page."""
