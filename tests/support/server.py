"""`eventcrawl serve`, as a process of its own on a free loopback port."""

import json
import re
from contextlib import suppress

import httpx
import psutil

from tests.support.cli import Cli
from tests.support.waiting import wait_until


class Server:
    """Keywords are environment variables. It may fetch 127.0.0.1 unless they say otherwise."""

    def __init__(self, folder, **env):
        self.cli = Cli(folder)
        self.cli.env |= {"EVENTCRAWL_ALLOW_NETWORKS": "127.0.0.1/32"} | env
        self._log = folder / "server.log"

    def __enter__(self):
        self._log.write_text("")
        self.process = self.cli.start("serve", "--port", 0, log=self._log.name)
        self.url = wait_until(self._address)[1]
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        return self

    def __exit__(self, *_):
        self.http.close()
        family = self.family
        self.process.terminate()
        try:
            self.process.wait(60)
        finally:
            for process in family:
                with suppress(psutil.Error):
                    process.kill()

    @property
    def log(self):
        return self._log.read_text()

    @property
    def family(self):
        """The server and every process below it."""
        with suppress(psutil.NoSuchProcess):
            server = psutil.Process(self.process.pid)
            return [server, *server.children(recursive=True)]
        return []

    @property
    def workers(self):
        """They are the children of the server's fork server."""
        return [worker for child in self.family[0].children() for worker in child.children()]

    def stream(self, path, **body):
        """Return all the lines of a stream, parsed."""
        reply = self.http.post(path, json={"result_mode": "stream"} | body)
        assert reply.status_code == 200, reply.text
        return [json.loads(line) for line in reply.text.splitlines()]

    def job(self, seeds, path="/spider", **body):
        """Start a stored crawl, and return the path below which it is."""
        reply = self.http.post(path, json={"seeds": seeds, "result_mode": "store"} | body)
        assert reply.status_code == 200, reply.text
        return f"/jobs/{reply.json()['job_id']}"

    def stats(self, job, until=lambda stats: stats["finished_at"]):
        """Wait until a job's stats meet a condition, by default its end, and return them."""
        return wait_until(lambda: until(got := self.http.get(f"{job}/stats").json()) and got)

    def _address(self):
        assert self.process.poll() is None, self.log
        return re.search(r"Serving on (http://\S+)\n", self.log)
