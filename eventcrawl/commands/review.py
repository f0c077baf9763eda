"""`review`: what waits for a person."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say, say_json, say_link


class Command(BaseCommand):
    usage = "[--limit N] [--json] | --release SOURCE | --keep SOURCE"
    summary = "List doubtful pairs, outdated corrections and held listings"

    def add_own_options(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--limit", type=int, default=20, metavar="N", help="pairs of each kind (default: 20)")
        add("--json", action="store_true", help="print JSON")
        add("--release", metavar="SOURCE", help="withdraw the listings held for this source")
        add("--keep", metavar="SOURCE", help="leave them on the calendar until they are over")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions import review

        if not 0 < opts.limit <= 100_000:
            raise UsageError("--limit must be from 1 to 100000")
        now = self.now()
        with self.open_store() as store:
            if opts.release is not None:
                say(f"Listings withdrawn: {review.release(store, opts.release, now=now):,}")
                return
            if opts.keep is not None:
                kept = review.answer_hold(store, opts.keep, keep=True, now=now)
                say(f"Listings kept: {kept.count:,}")
                return
            outdated = review.outdated_corrections(store, now)
            holds = review.holds(store, now)
            pairs = {
                "venues": review.doubtful_pairs(store, "venue", now, limit=opts.limit),
                "events": review.doubtful_pairs(store, "event", now, limit=opts.limit),
            }
        if opts.json:
            say_json({"held": holds, "outdated": outdated, **pairs})
            return
        for hold in holds:
            say(
                f"{hold.source}: {hold.count:,} listings vanished together on {hold.since:%Y-%m-%d}"
                f" and are held until {hold.until:%Y-%m-%d}."
            )
            say(f"If they are really gone: eventcrawl review --release {hold.source}", 1)
        for line in outdated:
            say(f"{line['id']}  {line['title']}: a source has changed what was set by hand.")
            say("`explain` shows how; answer with `undo ID`, or with a new `override`.", 1)
        for name, links in pairs.items():
            if links:
                say(f"Doubtful {name}; answer with `merge ID ID` or `split ID ID`:")
            for link in links:
                say_link(link)
                if link.events > 1:
                    say(f"The answer settles {link.events:,} events.", 2)
        if not (holds or outdated or any(pairs.values())):
            say("Nothing to review.")
