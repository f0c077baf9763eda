"""Text to value: dates, prices, status words, names and transforms."""
