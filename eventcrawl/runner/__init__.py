"""Starting crawls and watching them.

Every crawl begins in launch.py, in one of four kinds of process: the command's own, a fork
(forks.py), a job on scrapyd (nodes.py), or a worker that was started in advance (pool.py).
"""
