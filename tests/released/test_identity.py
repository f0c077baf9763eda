"""Ids change only with a migration, and keys and verdicts only with KEYS_VERSION."""

import pytest

from eventcrawl.matching import KEYS_VERSION
from tests.released import identity
from tests.released.pins import IDS, KEYS, Pins, Refused, write_table


def test_ids_are_those_recorded_for_this_schema():
    if problem := IDS.problem(identity.ids(), identity.schema_revision()):
        pytest.fail(problem, pytrace=False)


def test_keys_and_verdicts_are_those_recorded_for_this_keys_version():
    if problem := KEYS.problem(identity.derived(), KEYS_VERSION):
        pytest.fail(problem, pytrace=False)


@pytest.fixture
def pins(tmp_path):
    pins = Pins("keys", "Raise the version.", tmp_path)
    pins.record({"a": 1}, 2)
    return pins


@pytest.mark.parametrize("changed", [{"a": 2}, {"b": 1}])
def test_a_change_is_recorded_only_under_a_higher_version(pins, changed):
    assert "Raise the version." in pins.problem(changed, 2)
    for version in (1, 2):
        with pytest.raises(Refused):
            pins.record(changed, version)
    assert "not all recorded" in pins.problem(changed, 3)
    pins.record(changed, 3)
    assert pins.problem(changed, 3) is None


def test_a_larger_sample_needs_no_new_version(pins):
    assert "not all recorded" in pins.problem({"a": 1, "b": 2}, 2)
    pins.record({"a": 1, "b": 2}, 2)
    assert pins.problem({"a": 1, "b": 2}, 2) is None


def test_editing_or_removing_the_values_is_no_way_round(pins, tmp_path):
    write_table(tmp_path / "keys.json", {"a": 2})
    assert "edited or removed" in pins.problem({"a": 2}, 2)
    (tmp_path / "keys.json").unlink()
    with pytest.raises(Refused, match="edited or removed"):
        pins.record({"a": 2}, 2)
