"""Changing one entry of a calendar file."""

import random

import pytest

from eventcrawl.curation.calendar_file import CalendarError, parse_document
from eventcrawl.curation.editing import with_feed, with_key, with_rule, with_rule_moved

TEXT = """\
# Our calendar
name: Leeds  # short

rules:
  # The library asked for this.
  - when:
      title: closed
    drop: true
  - {when: {online: true}, drop: true}
"""


def data(text):
    return parse_document(text, "calendar.yaml").data


def test_other_lines_stay_as_typed():
    assert with_key(TEXT, "name", "Otley") == TEXT.replace("Leeds", "Otley")
    added = with_feed(TEXT, "late", {"hour": ["after 22"]})
    assert added == TEXT + "feeds:\n  late: {hour: [after 22]}\n"


def test_a_comment_moves_and_goes_with_its_rule():
    assert with_rule_moved(TEXT, 0, 1).index("online") < with_rule_moved(TEXT, 0, 1).index("asked")
    assert "asked" not in with_rule(TEXT, None, 0)


def test_line_ends_and_a_byte_order_mark_are_kept():
    windows = "\ufeff" + TEXT.replace("\n", "\r\n")
    assert with_key(windows, "name", "Otley") == windows.replace("Leeds", "Otley")


def test_a_rule_that_is_not_there_is_refused():
    with pytest.raises(CalendarError, match="no rule 3"):
        with_rule(TEXT, None, 2)


@pytest.mark.parametrize("start", ["", TEXT, '{"name": "Leeds", "rules": [{"tag": "a"}]}'])
def test_random_edits_give_the_data_that_was_meant(start):
    rng = random.Random(3)
    words = ["quiz", "a: b", "# no", "yes", "- x", "{y}", "it's", "12:30", "łódź"]
    text, rules = start, list(data(start)["rules"]) if start else []
    for _ in range(40):
        rule = {"when": {"title": rng.sample(words, 2)}, "tag": rng.choice(words)}
        at, to = (rng.randrange(len(rules) or 1) for _ in "ab")
        match rng.choice("aamrd") if rules else "a":
            case "a":
                text = with_rule(text, rule)
                rules.append(rule)
            case "m":
                text = with_rule_moved(text, at, to)
                rules.insert(to, rules.pop(at))
            case "r":
                text, rules[at] = with_rule(text, rule, at), rule
            case "d":
                text = with_rule(text, None, at)
                del rules[at]
        assert (data(text)["rules"] or []) == rules
