"""Spiders. Scrapy imports every module here at each start, so keep imports light."""
