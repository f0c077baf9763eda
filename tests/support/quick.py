"""`pytest --quick`: most of the suite's time goes on starting processes, so it starts none."""

import sys

import pytest

STARTS_A_PROCESS = frozenset(("subprocess.Popen", "os.fork", "os.posix_spawn"))


class Quick:
    """Skips a test at the moment that it, or a fixture of its, would start a process."""

    def __init__(self):
        self._in_test = False
        sys.addaudithook(self._audit)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item):
        if item.get_closest_marker("slow"):
            pytest.skip("slow")
        self._in_test = True
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self):
        self._in_test = False

    def _audit(self, event, _):
        if event in STARTS_A_PROCESS and self._in_test:
            pytest.skip("starts a process")
