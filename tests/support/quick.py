"""`pytest --quick`: most of the suite's time goes on starting processes, so it starts none."""

import sys
from multiprocessing.process import BaseProcess
from unittest.mock import patch

import pytest

STARTS_A_PROCESS = frozenset(("subprocess.Popen", "os.fork", "os.posix_spawn"))


class Quick:
    """Skips slow and property tests, and any other at the moment that it would start a process."""

    def __init__(self):
        self._in_test = False
        sys.addaudithook(self._audit)
        # A fork server starts its processes with no audit event.
        patch.object(BaseProcess, "start", lambda _: pytest.skip("starts a process")).start()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item):
        if item.get_closest_marker("slow") or item.get_closest_marker("hypothesis"):
            pytest.skip("slow")
        self._in_test = True
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self):
        self._in_test = False

    def _audit(self, event, _):
        if event in STARTS_A_PROCESS and self._in_test:
            pytest.skip("starts a process")
