"""What the commands share. Scrapy imports all of commands/ at each start, so it is kept apart."""
