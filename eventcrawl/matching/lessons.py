"""What the whole calendar shows that no pair of listings can."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

CALENDAR = "the calendar"
"""The subject of a lesson that bears on every listing."""


class Topic(StrEnum):
    """What a lesson says of its subjects."""

    ONE_PLACE = "host the same shows"
    TWO_PLACES = "hold different shows at the same hour"
    MANY_TITLES = "has enough titles to show which words are rare"
    FREQUENT_WORD = "is in many titles"
    WIDESPREAD_TITLE = "is on at several places on one day"
    GENERAL_LINK = "is the link of several shows"
    STOCK_TEXT = "begins the description of several shows"
    ONE_SERIES = "were merged by a person on one date"
    TWO_SERIES = "were split by a person on one date"


ABOUT_PLACES = frozenset((Topic.ONE_PLACE, Topic.TWO_PLACES))
ANSWERS = frozenset((Topic.ONE_SERIES, Topic.TWO_SERIES))


class Lesson(NamedTuple):
    """`subjects` are one or, in order, two traits. `basis` is what taught it."""

    topic: Topic
    subjects: tuple[str, ...]
    basis: str = ""

    def __str__(self) -> str:
        text = f"{' and '.join(map(repr, self.subjects))} {self.topic}"
        return f"{text} ({self.basis})" if self.basis else text


class Lessons:
    """A set of lessons. With none, every word is rare and every link is one show's."""

    def __init__(self, lessons: Iterable[Lesson] = ()) -> None:
        self.all = frozenset(lessons)
        self._by_subjects = {(each.topic, *each.subjects): each for each in self.all}
        self.frequent_words = frozenset(
            each.subjects[0] for each in self.all if each.topic is Topic.FREQUENT_WORD
        )
        self.knows_rare_words = bool(self.find(Topic.MANY_TITLES, CALENDAR))

    def find(self, topic: Topic, *subjects: str) -> Lesson | None:
        return self._by_subjects.get((topic, *sorted(subjects)))


NO_LESSONS = Lessons()
