"""Asking before an action that changes many events, and taking an action back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from starlette.responses import Response

from eventcrawl.storage.decisions.effects import Effect
from eventcrawl.web.status import wording
from eventcrawl.web.status.visit import Visit, refusal
from eventcrawl.web.status.wording import Line

MANY = 3
"""Events. Joining two, or splitting one in two, needs no question."""


@dataclass
class Unconfirmed(Exception):
    """Stops an action, and asks. The button sends the same form again, with `confirmed`."""

    question: str
    button: str
    facts: Sequence[str] = ()
    events: Mapping[str, Sequence[Line]] = field(default_factory=dict)  # under their headings
    warnings: Sequence[str] = ()
    unhide: Sequence[str] = ()  # decisions that could be undone first

    def page(self, visit: Visit) -> Response:
        sent = [(name, value) for name, value in visit.typed if name not in ("csrf", "page_key")]
        return visit.page(
            "confirm.html", asked=self, sent=sent, has_form=bool(visit.field("inputs"))
        )


def is_confirmed(visit: Visit) -> bool:
    return bool(visit.field("confirmed"))


def is_counted(visit: Visit) -> bool:
    """Whether the form's own page said how many events it concerns."""
    return is_confirmed(visit) or bool(visit.field("counted"))


def is_revising(visit: Visit) -> bool:
    """Whether the editor has answered a question by asking for the form again, as it was filled."""
    return bool(visit.field("revise"))


class EffectCheck:
    """A decision's `check`: it asks first if many events would change, and keeps the `effect`."""

    def __init__(self, visit: Visit, question: str, button: str) -> None:
        self.effect = Effect()
        self._visit, self._question, self._button = visit, question, button

    def __call__(self, effect: Effect) -> None:
        self.effect = effect
        if effect.count >= MANY and not is_counted(self._visit):
            raise self.asking()

    def asking(self) -> Unconfirmed:
        effect = self.effect
        events = {
            "Would be added": effect.added,
            "Would become part of another": effect.joined,
            "Would leave the calendar": effect.removed,
            "Would be as follows": effect.changed,
        }
        return Unconfirmed(self._question, self._button, [wording.foretold(effect)], events)


def take_back(visit: Visit) -> Response:
    key = visit.required("key")
    if (kept := visit.state.ways_back.get(key)) is None:
        raise refusal(400, "This is undone already, or too long ago to be undone from here.")
    said = kept[1](visit.now)
    visit.state.ways_back.pop(key)
    return visit.redirect(visit.back, said)
