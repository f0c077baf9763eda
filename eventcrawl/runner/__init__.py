"""Starting and watching a crawl: in process, forked, pooled or on scrapyd."""
