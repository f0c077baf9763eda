import re

import pytest

from tests.accuracy.scores import FLOORS, SLOW, check, run_scorer


@pytest.mark.parametrize("kind", [kind for kind in FLOORS if kind not in SLOW])
def test_a_score_keeps_its_floors(corpus, kind):
    check(corpus, kind)


def test_every_kind_of_score_has_floors(corpus):
    kinds = re.search(r"\{([\w,]+)\}", run_scorer(corpus, "--help"))[1]
    assert set(kinds.split(",")) == FLOORS.keys()
