"""kill -9 at a random moment of a crawl, and the proof that nothing was lost."""

import random
import signal
import time
from dataclasses import dataclass

_FINISHED = "SELECT count(*) FROM runs WHERE outcome = 'ok'"


@dataclass
class Kill:
    lines: int  # in the feed when it fell
    finished: bool  # whether the run had closed itself by then


class Kills:
    """Trials on copies of `database`, compared with crawls of it that nothing disturbs."""

    def __init__(self, town, database, seed):
        self._town, self._database, self._random = town, database, random.Random(seed)
        # A kill may fall after the run's last write, and the next run is then a second one.
        self._states = []
        self._spans = []  # seconds before the first request, and after it
        with database.copy() as copy:
            copy.check([])
            self._runs, self._gone = copy.rows(_FINISHED)[0][0], copy.doubted()
        with database.copy() as copy:
            for _ in range(2):
                hits, began = len(town.site.hits), time.monotonic()
                ended = town.crawl(copy)
                assert ended.status == 0, ended.log
                asked = town.site.hits[hits].at
                self._spans = self._spans or [asked - began, time.monotonic() - asked]
                self._states.append(copy.state())
            self._listed = _keys(town.lines())

    def at_random(self):
        """One kill in five falls in the start-up. Draw again if the crawl was over by then."""
        crawling = self._random.random() < 0.8

        def moment(process):
            process.until(lambda: not crawling or len(self._town.site.hits) > hits)
            time.sleep(self._random.uniform(0, self._spans[crawling]))

        while True:
            hits = len(self._town.site.hits)
            if kill := self.when(moment):
                return kill
            self._spans[crawling] *= 0.9

    def when(self, moment):
        """Kill a crawl as soon as `moment(process)` returns. Give None if it had ended."""
        town = self._town
        with self._database.copy() as database:
            process = town.start(database)
            moment(process)
            process.kill()
            if process.wait().status != -signal.SIGKILL:
                return None
            lines = town.lines()
            database.check(lines)
            finished = database.rows(_FINISHED)[0][0] - self._runs
            assert finished or database.doubted() == self._gone, "a killed run withdrew listings"
            again = town.crawl(database)
            assert again.status == 0, again.log
            assert _keys(town.lines()) == self._listed, "the next run's feed differs"
            assert database.state() == self._states[finished], "the next run ended elsewhere"
            return Kill(len(lines), bool(finished))


def _keys(lines):
    return sorted((line["external_id"], line["event_id"]) for line in lines)
