"""Time, CPU and memory of a command and everything that it starts."""

import os
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu: float
    megabytes: float


def measure(command: list[str], folder: Path, env: dict[str, str]) -> Usage:
    """Raise if the command fails. Memory is the peak resident size, summed over processes."""
    log = folder / "log"
    with log.open("w") as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
    sampler = _Sampler(process.pid)
    sampler.start()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    sampler.done.set()
    sampler.join()
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{log.read_text()[-2000:]}")
    # The kernel misses descendants that nobody waited for; the samples miss the last moment.
    cpu = max(usage.ru_utime + usage.ru_stime, sum(sampler.cpu.values()))
    return Usage(seconds, cpu, max(usage.ru_maxrss * 1024, sampler.peak) / 1e6)


class _Sampler(threading.Thread):
    def __init__(self, pid: int) -> None:
        super().__init__()
        self.root = psutil.Process(pid)
        self.done = threading.Event()
        self.cpu: dict[int, float] = {}
        self.peak = 0

    def run(self) -> None:
        while not self.done.wait(SAMPLE_SECONDS):
            resident = 0
            with suppress(psutil.Error):
                for process in (self.root, *self.root.children(recursive=True)):
                    with suppress(psutil.Error):
                        self.cpu[process.pid] = sum(process.cpu_times()[:2])
                        resident += process.memory_info().rss
            self.peak = max(self.peak, resident)
