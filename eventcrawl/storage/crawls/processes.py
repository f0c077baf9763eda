"""How the tables name a process, so that another one on the same machine can find it."""

from __future__ import annotations

import socket
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil


def own_name() -> str:
    process = psutil.Process()
    return f"{_machine()} {process.pid} {_birth(process):.2f}"


def describe(name: str) -> str:
    machine, pid, _ = name.rsplit(" ", 2)
    return f"process {pid} on {machine.partition('/')[0]}"


def is_here(name: str) -> bool:
    return name.rsplit(" ", 2)[0] == _machine()


def find(name: str) -> psutil.Process | None:
    """Return the process if it lives on this machine. One that inherited its id is not it."""
    _, pid, birth = name.rsplit(" ", 2)
    with suppress(psutil.Error):
        if is_here(name):
            process = psutil.Process(int(pid))
            if abs(_birth(process) - float(birth)) < 2 and process.status() != psutil.STATUS_ZOMBIE:
                return process
    return None


def _birth(process: psutil.Process) -> float:
    """Seconds after boot, which setting the clock does not change."""
    return process.create_time() - psutil.boot_time()


@cache
def _machine() -> str:
    """Host names repeat among cloned machines and containers, so Linux's own ids are added."""
    parts = [socket.gethostname()]
    with suppress(OSError):
        parts.append(Path("/proc/sys/kernel/random/boot_id").read_text().strip())
        parts.append(str(Path("/proc/self/ns/pid").readlink()))
    return "/".join(parts)
