"""What deploy/scrapyd.conf adds to a stock scrapyd. Run as a module, it is scrapyd's runner."""

from __future__ import annotations

import os
import sys
from typing import Any

from scrapyd import runner, webservice


class Schedule(webservice.Schedule):  # type: ignore[misc]
    """Takes `name=`, and recipes that were saved after scrapyd listed its spiders."""

    def render_POST(self, txrequest: Any) -> Any:
        given = txrequest.args
        if b"name" in given:
            given[b"_recipe"] = given.pop(b"name")
        project, spider = (
            given.get(key, [b""])[0].decode(errors="replace") for key in (b"project", b"spider")
        )
        listed = webservice.spider_list.cache.get(project, {})
        if not all(spider in spiders for spiders in listed.values()):
            webservice.spider_list.delete(project)
        return super().render_POST(txrequest)


def run_job() -> None:
    """scrapyd puts an egg last on the path, where an installed eventcrawl would hide it."""
    with runner.project_environment(os.environ["SCRAPY_PROJECT"]):
        os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "eventcrawl.settings")
        sys.path.sort(key=lambda entry: not entry.endswith(".egg"))
        for name in [name for name in sys.modules if name.partition(".")[0] == "eventcrawl"]:
            del sys.modules[name]
        from scrapy.cmdline import execute

        execute()


if __name__ == "__main__":
    run_job()
