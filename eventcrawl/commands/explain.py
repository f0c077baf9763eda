"""`explain`: why things are as they are."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import ID_HELP, say, say_decision, say_json, say_link

if TYPE_CHECKING:
    from eventcrawl.storage.decisions.in_force import Decision
    from eventcrawl.storage.events.explanation import Explanation, Link, PairExplanation


class Command(BaseCommand):
    usage = "ID [ID] [--json]"
    summary = "Show how an event or venue was made, or why two were or were not joined"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("first", metavar="ID", help=ID_HELP)
        parser.add_argument("second", nargs="?", metavar="ID", help="what to compare it with")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.events.explanation import explain, explain_pair

        with self.open_store() as store:
            if opts.second is None:
                (say_json if opts.json else _say_one)(explain(store, opts.first))
            else:
                (say_json if opts.json else _say_pair)(explain_pair(store, opts.first, opts.second))


def _say_one(found: Explanation) -> None:
    line = found.line
    if found.subject == "event":
        venue = line["venue_data"]
        because = f" ({line['withdrawn_because']})" if line["withdrawn_because"] else ""
        say("{id}  {title}, {starts_at}, {status}".format_map(line) + because)
        say("at {id}  {name}".format_map(venue), 1)
    else:
        say("{id}  {name}".format_map(line) + (" (hidden)" if line["hidden"] else ""))
    if found.rules:
        say("Rules:")
    for reason in found.rules:
        say(str(reason), 1)
    say("Listings:")
    for member in found.members:
        say(f"{member.reference}  {member.label}" + ("" if member.live else "  (gone)"), 1)
    say("Fields from:")
    for origin in sorted(set(line["provenance"].values())):
        names = [name for name, source in line["provenance"].items() if source == origin]
        say(f"{origin}: " + ", ".join(names), 1)
    for name, claims in line.get("conflicts", {}).items():
        say(f"Sources disagree on {name}:")
        for claim in claims:
            say("  ".join(map(str, claim.values())), 1)
    _say_links("Joined because:", found.joins)
    _say_links("Kept apart from:", found.near)
    _say_decisions(found.decisions)


def _say_pair(found: PairExplanation) -> None:
    one = f"Joined: both are {found.closest.a.group}."
    say(one if found.joined else f"Apart: these are two {found.subject}s.")
    say_link(found.closest)
    # The one link that decided it has just been shown.
    further = (
        found.grouping if [x.reasons for x in found.grouping] != [found.closest.reasons] else []
    )
    _say_links("Joined because:" if found.joined else "Refused because:", further)
    _say_decisions(found.decisions)


def _say_links(heading: str, links: list[Link]) -> None:
    if links:
        say(heading)
    for link in links:
        say_link(link)


def _say_decisions(decisions: list[Decision]) -> None:
    if decisions:
        say("Decisions:")
    for decision in decisions:
        say_decision(decision, 1)
