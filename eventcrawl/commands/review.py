"""`review`: what waits for a person."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say, say_json, say_link


class Command(BaseCommand):
    usage = "[--limit N] [--json] | --release SOURCE"
    summary = "List doubtful pairs and held listings"

    def add_own_options(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--limit", type=int, default=20, metavar="N", help="pairs of each kind (default: 20)")
        add("--json", action="store_true", help="print JSON")
        add("--release", metavar="SOURCE", help="withdraw the listings held for this source")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions import review

        if not 0 < opts.limit <= 100_000:
            raise UsageError("--limit must be from 1 to 100000")
        now = self.now()
        with self.open_store() as store:
            if opts.release is not None:
                say(f"Listings withdrawn: {review.release(store, opts.release, now=now):,}")
                return
            holds = review.holds(store, now)
            pairs = {
                "venues": review.doubtful_pairs(store, "venue", now, limit=opts.limit),
                "events": review.doubtful_pairs(store, "event", now, limit=opts.limit),
            }
        if opts.json:
            say_json({"held": holds, **pairs})
            return
        for hold in holds:
            say(
                f"{hold.source}: {hold.count:,} listings vanished together on {hold.since:%Y-%m-%d}"
                f" and are held until {hold.until:%Y-%m-%d}."
            )
            say(f"If they are really gone: eventcrawl review --release {hold.source}", 1)
        for name, links in pairs.items():
            if links:
                say(f"Doubtful {name}; answer with `merge ID ID` or `split ID ID`:")
            for link in links:
                say_link(link)
                if link.events > 1:
                    say(f"The answer settles {link.events:,} events.", 2)
        if not holds and not any(pairs.values()):
            say("Nothing to review.")
