"""Runs the parsers where they can be stopped.

A few kilobytes of the wrong nonsense keep a grammar's error recovery busy for minutes. It holds the
interpreter's lock meanwhile and takes no deadline, so the only way to stop it is to end its process.
"""

import gc
import os
import signal
from collections.abc import Callable, Sequence
from typing import NoReturn

import msgspec

from bot.model.code import CodeProfile

# Processor time, so that a busy machine gives the same result. The largest file needs about a fifth.
MAX_SECONDS_PER_FILE = 1
MAX_FAILURES = 3
_MAX_WAIT_SECONDS = 30


def run_isolated(paths: Sequence[str], profile: Callable[[str], CodeProfile]) -> dict[str, CodeProfile]:
    """The profile of each path, but for those that failed and any after the last failure allowed."""
    if not hasattr(os, "fork"):
        return {path: profile(path) for path in paths}
    profiles: dict[str, CodeProfile] = {}
    for _ in range(MAX_FAILURES):
        finished = _run_child(paths, profile) if paths else []
        profiles.update(zip(paths, finished, strict=False))
        paths = paths[len(finished) + 1 :]
    return profiles


def _run_child(paths: Sequence[str], profile: Callable[[str], CodeProfile]) -> list[CodeProfile]:
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        _work(paths, profile, writer)
    os.close(writer)
    with open(reader, "rb") as pipe:
        lines = pipe.read().splitlines()
    os.waitpid(child, 0)
    return [msgspec.json.decode(line, type=CodeProfile) for line in lines]


def _work(paths: Sequence[str], profile: Callable[[str], CodeProfile], writer: int) -> NoReturn:
    try:
        # Collecting would run the finalisers of the parent's connections.
        gc.disable()
        for timer_signal in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(timer_signal, signal.SIG_DFL)
        signal.alarm(_MAX_WAIT_SECONDS)
        for path in paths:
            signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS_PER_FILE)
            os.write(writer, msgspec.json.encode(profile(path)) + b"\n")
    finally:
        os._exit(0)
